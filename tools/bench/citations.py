"""Cora and Citeseer on the Planetoid splits: queries/relational/citations.sql, tuned on val and then scored on test."""

import re
import shutil
import tempfile
from pathlib import Path

from common import data, sql
from relational import lines_of, load, query_file, scores

# For each number that the file marks, the values to try. Each is tuned in turn, from the file's own.
CHOICES = {"nearby": (1.5, 3, 6, 12), "rarity": (0, 1), "links": (1, 2, 3), "own": (0.002, 0.005, 0.02, 0.08)}


def load_papers(database: Path, name: str) -> None:
    nodes = [line.split("\t") for line in lines_of(data(f"relational/{name}/planetoid_nodes.tsv.gz"))[1:]]
    papers = ((node, split, None if topic == "-1" else topic) for node, split, topic, _ in nodes)
    load(database, "paper", "id INTEGER PRIMARY KEY, split TEXT, topic INTEGER", papers)
    words = ((node, word) for node, _, _, present in nodes for word in present.split())
    load(database, "has_word", "paper INTEGER, word INTEGER", words)
    links = (line.split() for line in lines_of(data(f"relational/{name}/planetoid_edges.tsv"))[1:])
    load(database, "cites", "a INTEGER, b INTEGER", links)


def with_value(script: str, name: str, value: float) -> str:
    return re.sub(rf"[\d.]+(?= /\* tune: {name} \*/)", str(value), script)


def tune_and_test(name: str, folder: Path) -> dict[str, float]:
    # What comes before the first definition reads no label and no tuned number, so it is run once.
    features, first_words, rest = query_file("citations").partition("CREATE DOMAIN")
    script = first_words + rest
    prepared = folder / f"{name}.db"
    load_papers(prepared, name)
    sql(prepared, features)
    tried: dict[str, float] = {}

    def accuracy(text: str) -> float:
        if text not in tried:
            (row,) = scores(shutil.copyfile(prepared, folder / "trial.db"), text)
            tried[text] = row["accuracy"]
        return tried[text]

    figures = {}
    for setting, values in CHOICES.items():
        accuracies = {value: accuracy(with_value(script, setting, value)) for value in values}
        print(name, setting, accuracies)
        figures[f"{name}_{setting}"] = best = max(accuracies, key=accuracies.__getitem__)
        script = with_value(script, setting, best)
    figures[f"{name}_val_accuracy"] = accuracy(script)
    figures[f"{name}_accuracy"] = accuracy(script.replace("SCORING (split = 'val')", "SCORING (split = 'test')"))
    return figures


def run() -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        return tune_and_test("cora", Path(folder)) | tune_and_test("citeseer", Path(folder))
