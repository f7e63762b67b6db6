"""Duplicate citations in Cora: the best world with and without hard transitivity, by five-fold cross-validation.

Each pair's score is learned on the other four folds from the words that the two citations share, and both models use
the same weights.
"""

import gzip
import re
import tempfile
from collections import defaultdict
from itertools import combinations
from pathlib import Path

import uai_files
from common import data, sql

FOLDS = range(1, 6)
FIELDS = ("Author", "Title", "Venue")
MODELS = """
    CREATE VARIABLE pair.same BOOLEAN;
    CREATE TEMPLATE similar AS SELECT p.same, p.author, p.title, p.venue FROM pair p;
    CREATE TEMPLATE transitive HARD AS
      SELECT ab.same + bc.same + ac.same <> 2
      FROM pair ab JOIN pair bc ON bc.fold = ab.fold AND bc.a = ab.b
      JOIN pair ac ON ac.fold = ab.fold AND ac.a = ab.a AND ac.b = bc.b;
    CREATE MODEL apart AS (similar);
    CREATE MODEL together AS (similar, transitive);
"""

Pair = tuple[int, int]


def read_fold(fold: int) -> dict[Pair, tuple[bool, list[float]]]:
    """For each candidate pair: whether it is a duplicate, and the Jaccard similarity of each field's words."""
    text = gzip.decompress(data(f"relational/cora-er/S{fold}/facts.gz").read_bytes()).decode()
    values: dict[tuple[str, str], set[str]] = defaultdict(set)
    truth = {}
    for sign, name, first, second in re.findall(r"(!?)(\w+)\(([^,]+), ?([^)]+)\)", text):
        if name != "SameBib":
            values[name, first].add(second)
        elif first != second:
            a, b = sorted(int(citation.removeprefix("Class_")) for citation in (first, second))
            truth[a, b] = not sign

    def similarity(field: str, pair: Pair) -> float:
        a, b = (
            {word for value in values[field, f"Class_{c}"] for word in values[f"HasWord{field}", value]} for c in pair
        )
        return len(a & b) / max(1, len(a | b))

    return {pair: (same, [similarity(field, pair) for field in FIELDS]) for pair, same in truth.items()}


def broken_triples(chosen: set[Pair], candidates: set[Pair]) -> int:
    linked = defaultdict(list)
    for a, b in chosen:
        linked[a].append(b)
        linked[b].append(a)
    refused = candidates - chosen
    return sum(pair in refused for others in linked.values() for pair in combinations(sorted(others), 2))


def run() -> dict[str, float]:
    folds = {fold: read_fold(fold) for fold in FOLDS}
    rows = ", ".join(
        str((fold, *pair, int(same), *features)) for fold in FOLDS for pair, (same, features) in folds[fold].items()
    )
    totals: dict[str, float] = defaultdict(float)
    with tempfile.TemporaryDirectory() as folder:
        database = Path(folder) / "cora.db"
        sql(
            database,
            f"""CREATE TABLE pair (fold INTEGER, a INTEGER, b INTEGER, same INTEGER, author REAL, title REAL,
                  venue REAL, PRIMARY KEY (fold, a, b)) WITHOUT ROWID;
                INSERT INTO pair VALUES {rows}; {MODELS}""",
        )
        for fold in FOLDS:
            sql(
                database,
                f"""LEARN apart WHERE fold <> {fold}; DELETE FROM rs_weight WHERE model = 'together';
                    INSERT INTO rs_weight SELECT 'together', template, labels, feature, value FROM rs_weight;""",
            )
            duplicates = {pair for pair, (same, _) in folds[fold].items() if same}
            for model in ("apart", "together"):
                before = uai_files.cpu_of_children()
                (row,), found = sql(
                    database,
                    f"""INFER {model} MAP WHERE fold = {fold} HIDING (pair.same);
                        SELECT a, b FROM inferred_pair WHERE fold = {fold} AND same;""",
                )
                seconds = uai_files.cpu_of_children() - before
                chosen = {(pair["a"], pair["b"]) for pair in found}
                f1 = 2 * len(chosen & duplicates) / (len(chosen) + len(duplicates))
                broken = broken_triples(chosen, set(folds[fold]))
                print(
                    f"fold {fold} {model:8} F1 {f1:.4f}, {broken} broken, {row['status']}, {seconds:.1f} s",
                    flush=True,
                )
                totals[f"{model}_mean_f1"] += f1 / len(FOLDS)
                totals[f"{model}_broken_triples"] += broken
                totals[f"{model}_cpu_s"] += seconds
    return totals
