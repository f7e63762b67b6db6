"""Gibbs sampling of a 300 x 300 Ising grid on one thread: millions of single-variable samples for each CPU-second.

Only the sweeps that are averaged count, and the time is that of the whole INFER less its unrolling and writing.
"""

from statistics import fmean

import grids
import uai_files
from common import sql

SIDE = 300
SWEEPS = 1000
# Rewards for equal neighbours: a weak one, and one near the critical 0.88.
COUPLINGS = (0.4, 0.8)


def cpu_and_rows(script: str) -> tuple[float, list[list[dict[str, float]]]]:
    before = uai_files.cpu_of_children()
    rows = sql(":memory:", script)
    return uai_files.cpu_of_children() - before, rows


def run() -> dict[str, float]:
    figures: dict[str, float] = {}
    for coupling in COUPLINGS:
        model = f"""{grids.tables(SIDE)}
            CREATE VARIABLE node.label BOOLEAN;
            CREATE TEMPLATE own WEIGHT 0.5 AS SELECT n.label * n.x FROM node n;
            CREATE TEMPLATE pairs WEIGHT {coupling} AS SELECT a.label = b.label {grids.EDGES};
            CREATE MODEL grid AS (own, pairs);"""
        beliefs = "SELECT p FROM belief_node_label WHERE label = 1 ORDER BY id;"
        # One sweep of belief propagation stands for everything but solving.
        overhead_s, _ = cpu_and_rows(f"{model} {grids.infer(1, 1)}")
        infer = f"INFER grid WITH (method = 'gibbs', sweeps = {SWEEPS}, threads = 1"
        total_s, ((row,),) = cpu_and_rows(f"{model} {infer}, beliefs = 'best');")
        rate = figures[f"million_samples_per_cpu_s_{coupling}"] = row["sweeps"] * SIDE**2 / 1e6 / (total_s - overhead_s)
        print(
            f"coupling {coupling}: {rate:.1f} M/s, {row['status']}, largest standard error {row['sampling_error']:.3f}"
        )
        if coupling == min(COUPLINGS):
            # Belief propagation is all but exact this far from the critical coupling.
            _, (_, sampled, _, propagated) = cpu_and_rows(
                f"{model} {infer}); {beliefs} INFER grid WITH (method = 'bp'); {beliefs}"
            )
            figures["mean_difference_from_bp"] = fmean(
                abs(a["p"] - b["p"]) for a, b in zip(sampled, propagated, strict=True)
            )
    return figures
