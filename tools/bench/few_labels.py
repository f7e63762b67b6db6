"""The indoor model's `doorways`, learned from a random share of its labels and scored on other simulated buildings.

It draws the curve in build/few_labels.png, of which docs/few_labels.png is a copy.
"""

import re
import subprocess
import tempfile
from pathlib import Path

from matplotlib.figure import Figure

from common import ROOT, RSMAP, BenchmarkError, sql

TRAINING_BUILDINGS = 200
TEST_BUILDINGS = 60
PERCENTS = (1, 3, 10, 30, 100)
VARIABLES = {"region.type": "regions", "passage.type": "passages"}

# For each percentage of the labels, each variable's accuracy.
Curve = dict[int, dict[str, float]]


def prepare(database: Path) -> str:
    """Defines the model and labels every cell. Returns the WITH clause by which the shipped weights are learned."""
    model = (ROOT / "queries" / "indoor.sql").read_text(encoding="utf-8")
    training = re.search(r"^--train LEARN doorways (WITH .*);", model, re.MULTILINE)
    if not training:
        raise BenchmarkError("queries/indoor.sql has no line '--train LEARN doorways WITH ...'")
    sql(database, "INSERT INTO map_in_hand SELECT id FROM map;" + model[: training.start()].replace("\n--train ", "\n"))
    return training[1].replace("warm = 1, ", "")


def measure(database: Path, options: str, percent: int) -> dict[str, float]:
    training = f"map_id IN (SELECT m.id FROM map m ORDER BY m.id DESC LIMIT -1 OFFSET {TEST_BUILDINGS})"
    # A hash of the id, so that each share of the labels contains the smaller ones.
    unlabelled = f"(id * 48271 % 65537) * (id * 16807 % 65521) % 10007 >= {percent} * 100.07"
    hidden = ", ".join(f"{variable} WHERE {unlabelled}" for variable in VARIABLES)
    (learned,), scores = sql(
        database,
        f"LEARN doorways WHERE {training} HIDING ({hidden}) {options}; EVALUATE doorways WHERE NOT {training};",
    )
    print(percent, learned)
    return {VARIABLES[row["variable"]]: row["accuracy"] for row in scores} | {"labels": learned["known"]}


def draw(curve: Curve, path: Path) -> None:
    figure = Figure(figsize=(6.4, 3.8), layout="constrained")
    axes = figure.subplots()
    for name in VARIABLES.values():
        points = [100 * curve[percent][name] for percent in PERCENTS]
        (line,) = axes.plot(PERCENTS, points, marker="o", label=name)
        axes.axhspan(points[-1] - 3, points[-1], color=line.get_color(), alpha=0.12, linewidth=0)
    axes.set_xscale("log")
    axes.set_xticks(PERCENTS, [f"{percent}%\n{curve[percent]['labels']:,}" for percent in PERCENTS])
    axes.minorticks_off()
    axes.set_xlabel(f"Labelled cells in {TRAINING_BUILDINGS} simulated buildings")
    axes.set_ylabel("Accuracy on other buildings (%)")
    axes.legend(title="shaded: within 3 points of all labels", loc="lower right", frameon=False)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=110)


def run() -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        database = Path(folder) / "buildings.db"
        count = str(TRAINING_BUILDINGS + TEST_BUILDINGS)
        subprocess.run([RSMAP.with_name("rsmap-simulate"), "--database", database, "--count", count], check=True)
        options = prepare(database)
        curve = {percent: measure(database, options, percent) for percent in PERCENTS}
    draw(curve, ROOT / "build" / "few_labels.png")
    figures = {f"{name}_at_{percent}": value for percent, row in curve.items() for name, value in row.items()}
    gaps = {f"{name}_gap_points": 100 * (curve[100][name] - curve[10][name]) for name in VARIABLES.values()}
    return figures | gaps
