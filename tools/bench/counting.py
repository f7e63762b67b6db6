"""One count over 100,000 variables, pulled deep into its tail: every marginal, beside an independent sum."""

import math
import time

import numpy as np

from common import sql

GROUP_SIZE = 50_000
FIELDS = (-2.0, 0.5)
# The fields alone give a count near 37,000 with a deviation of 130.
TARGETS = {"near": 37_000, "tail": 90_000, "low_tail": 300}


def reference(target: int) -> list[float]:
    """Each group's marginal, by summing over the pairs of binomial counts around the mode."""
    counts = np.arange(GROUP_SIZE + 1)
    log_factorial = np.array([math.lgamma(k + 1) for k in counts])
    first, second = (field * counts - log_factorial - log_factorial[::-1] for field in FIELDS)

    def log_mass(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return np.asarray(first[a][:, None] + second[b][None, :] - (a[:, None] + b[None, :] - target) ** 2 / 20)

    coarse = counts[::50]
    mode = np.unravel_index(log_mass(coarse, coarse).argmax(), (len(coarse), len(coarse)))
    a, b = (counts[max(0, coarse[index] - 1500) : coarse[index] + 1500] for index in mode)
    mass = log_mass(a, b)
    mass = np.exp(mass - mass.max())
    return [float(mass.sum(1) @ a / mass.sum()) / GROUP_SIZE, float(mass.sum(0) @ b / mass.sum()) / GROUP_SIZE]


def run() -> dict[str, float]:
    figures: dict[str, float] = {}
    for name, target in TARGETS.items():
        start = time.perf_counter()
        summary, ranges = sql(
            ":memory:",
            f"""
            CREATE TABLE v (id INTEGER PRIMARY KEY, lit INTEGER, field REAL);
            WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {2 * GROUP_SIZE})
              INSERT INTO v SELECT i, NULL, iif(i % 2, {FIELDS[0]}, {FIELDS[1]}) FROM n;
            CREATE VARIABLE v.lit BOOLEAN;
            CREATE TEMPLATE own WEIGHT 1 AS SELECT lit * field FROM v;
            CREATE TEMPLATE pull WEIGHT -0.05 AS SELECT pow(sum(lit) - {target}, 2) FROM v;
            CREATE MODEL m AS (own, pull);
            INFER m;
            SELECT min(p) AS low, max(p) AS high FROM v JOIN belief_v_lit USING (id) WHERE label GROUP BY field;
            """,
        )
        figures[f"{name}_process_s"] = time.perf_counter() - start
        figures[f"{name}_infer_s"] = sum(summary[0][part] for part in ("unroll_s", "solve_s", "write_s"))
        errors = (abs(p - truth) for row, truth in zip(ranges, reference(target), strict=True) for p in row.values())
        figures[f"{name}_error"] = max(errors)
    return figures
