"""Finding 20 useful features among 5,000, by `l1` and by boosting, with LightGBM beside them."""

import contextlib
import re
import sqlite3
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import lightgbm  # type: ignore[import-not-found,unused-ignore]
import numpy as np
from numpy.typing import NDArray

from common import sql

FEATURES = 5000
USEFUL = 20
TRAINING_ROWS = 4000
TEST_ROWS = 2000
LINK_FEATURES = 500
THREADS = 2
# Noise pulls a standardised weight with a spread of at most sqrt(rows) / 2. Three times that keeps most of it out.
L1 = 3 * TRAINING_ROWS**0.5 / 2

NODES = """
CREATE VARIABLE node.label BOOLEAN;
CREATE TEMPLATE looks AS SELECT n.label, n.x FROM node n;
CREATE MODEL m AS (looks);
"""
CHAIN = """
CREATE VARIABLE node.label BOOLEAN;
CREATE TEMPLATE looks AS SELECT n.label, n.hint FROM node n;
CREATE TEMPLATE link SYMMETRIC AS
  SELECT a.label, b.label, a.x AS here, b.x AS next FROM node a JOIN node b ON b.id = a.id + 1;
CREATE MODEL m AS (looks, link);
"""


class Sample(NamedTuple):
    labels: NDArray[Any]
    x: NDArray[np.float32]
    hints: NDArray[Any]
    useful: set[str]


def nodes(seed: int, several_modes: bool) -> Sample:
    """A useful feature has one mode for each class, or else one class lies on both sides of the other."""
    random = np.random.default_rng(seed)
    rows = TRAINING_ROWS + TEST_ROWS
    labels = random.integers(2, size=rows)
    x = random.standard_normal((rows, FEATURES), dtype=np.float32)
    useful = random.choice(FEATURES, USEFUL, replace=False)
    shifts = random.choice([-1.2, 1.2], size=(rows, USEFUL)) if several_modes else np.full(USEFUL, 0.5)
    x[:, useful] += labels[:, None] * shifts
    return Sample(labels, x, np.zeros(rows), {f"x[{feature}]" for feature in useful})


def chain(seed: int) -> Sample:
    """The label nearly always changes where one feature is high in a row and another is high in the next."""
    random = np.random.default_rng(seed)
    rows = TRAINING_ROWS + TEST_ROWS
    x = random.standard_normal((rows, LINK_FEATURES), dtype=np.float32)
    here, following = random.choice(LINK_FEATURES, 2, replace=False)
    is_door = (x[:-1, here] > 0) & (x[1:, following] > 0)
    changes = random.random(rows - 1) < np.where(is_door, 0.97, 0.03)
    labels = np.concatenate([[0], np.cumsum(changes) % 2])
    return Sample(labels, x, labels + random.standard_normal(rows), {f"here[{here}]", f"next[{following}]"})


@contextlib.contextmanager
def stored(sample: Sample, model: str) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        database = Path(folder, "features.db")
        with contextlib.closing(sqlite3.connect(database)) as connection, connection:
            connection.execute("CREATE TABLE node (id INTEGER PRIMARY KEY, label INTEGER, hint REAL, x BLOB)")
            rows = zip(sample.labels.tolist(), sample.hints.tolist(), map(bytes, sample.x), strict=True)
            connection.executemany("INSERT INTO node (label, hint, x) VALUES (?, ?, ?)", rows)
        sql(database, model)
        yield database


def figures_of(sample: Sample, picked: set[str], predicted: NDArray[Any], seconds: float) -> dict[str, float]:
    return {
        "found": len(picked & sample.useful),
        "false_picks": len(picked - sample.useful),
        "accuracy": round(float(np.mean(predicted == sample.labels[TRAINING_ROWS:])), 4),
        "seconds": round(seconds, 2),
    }


def by_rsmap(database: Path, sample: Sample, options: str) -> dict[str, float]:
    """A feature is picked if any weight names it. The time is that of the command, from the database to the weights."""
    start = time.perf_counter()
    summary = sql(database, f"LEARN m WHERE id <= {TRAINING_ROWS} WITH ({options}, threads = {THREADS})")
    seconds = time.perf_counter() - start
    print(options, summary[0][0], file=sys.stderr)
    *_, inferred, weights = sql(
        database,
        f"""INFER m WHERE id > {TRAINING_ROWS} HIDING (node.label);
            SELECT label FROM inferred_node ORDER BY id;
            SELECT feature FROM rs_weight""",
    )
    picked = {name for row in weights for name in re.findall(r"\w+\[\d+]", row["feature"])}
    return figures_of(sample, picked, np.array([row["label"] for row in inferred]), seconds)


def by_lightgbm(sample: Sample) -> dict[str, float]:
    """With its default settings, from an array in memory."""
    start = time.perf_counter()
    training = lightgbm.Dataset(sample.x[:TRAINING_ROWS], sample.labels[:TRAINING_ROWS])
    model = lightgbm.train({"objective": "binary", "num_threads": THREADS, "verbose": -1}, training)
    seconds = time.perf_counter() - start
    picked = {f"x[{feature}]" for feature in np.flatnonzero(model.feature_importance())}
    return figures_of(sample, picked, np.asarray(model.predict(sample.x[TRAINING_ROWS:])) > 0.5, seconds)


def run() -> dict[str, float]:
    results: dict[str, dict[str, float]] = {}
    cases = {"one_mode": (nodes(1, False), NODES), "modes": (nodes(2, True), NODES), "neighbours": (chain(3), CHAIN)}
    for name, (sample, model) in cases.items():
        with stored(sample, model) as database:
            results[f"{name}_l1"] = by_rsmap(database, sample, f"l1 = {L1}")
            results[f"{name}_boosting"] = by_rsmap(database, sample, "method = 'boosting'")
    results["modes_lightgbm"] = by_lightgbm(cases["modes"][0])
    return {f"{name}_{key}": value for name, figures in results.items() for key, value in figures.items()}
