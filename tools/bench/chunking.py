"""CoNLL-2000 chunking by queries/relational/chunking.sql, beside CRFsuite with the same features and prior."""

import gzip
import json
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from typing import Any

from common import ROOT, RSMAP, BenchmarkError, data

Sentence = list[list[str]]
MODEL = ROOT / "queries" / "relational" / "chunking.sql"
# Each is a column of the file and the offsets from the token.
FEATURES = [(0, offsets) for offsets in ([-2], [-1], [0], [1], [2], [-1, 0], [0, 1])] + [
    (1, list(range(first, first + length))) for length in (1, 2, 3) for first in range(-2, 4 - length)
]


def read(name: str) -> list[Sentence]:
    text = gzip.decompress(data(f"relational/conll2000/{name}.txt.gz").read_bytes()).decode()
    return [[line.split() for line in block.splitlines()] for block in text.strip().split("\n\n")]


def chunks(tags: list[str]) -> set[tuple[int, int, str]]:
    """Start, end and type. As in the shared task's scorer, an I- tag after another type starts a chunk."""
    found, start, kind = set(), 0, ""
    for position, tag in enumerate([*tags, "O"]):
        if tag != f"I-{kind}":
            if kind:
                found.add((start, position, kind))
            start, kind = position, tag[2:]
    return found


def chunk_f1(sentences: list[Sentence], tags: list[str]) -> float:
    right = total = done = 0
    for sentence in sentences:
        true, found = chunks([token[2] for token in sentence]), chunks(tags[done : done + len(sentence)])
        right, total, done = right + len(true & found), total + len(true) + len(found), done + len(sentence)
    return round(200 * right / total, 2)


def measured(command: list[str | Path]) -> tuple[str, float]:
    """The output, and the peak memory in MiB. GNU time starts it, since a child would inherit this process's peak."""
    with tempfile.NamedTemporaryFile("r") as report:
        done = subprocess.run(
            ["time", "--format=%M", f"--output={report.name}", *command], stdout=subprocess.PIPE, text=True, check=False
        )
        if done.returncode != 0:
            raise BenchmarkError(f"{command[0]} exited with {done.returncode}")
        return done.stdout, int(report.read()) / 1024


def fill(database: Path, train: list[Sentence], test: list[Sentence]) -> None:
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute("CREATE TABLE token (id INTEGER PRIMARY KEY, sentence INT, word TEXT, pos TEXT, chunk TEXT)")
        connection.executemany(
            "INSERT INTO token VALUES (NULL, ?, ?, ?, ?)",
            (
                (number, word, pos, chunk if number < len(train) else None)
                for number, sentence in enumerate(train + test)
                for word, pos, chunk in sentence
            ),
        )


def run_rsmap(train: list[Sentence], test: list[Sentence], cores: int) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        database = Path(folder) / "text.db"
        fill(database, train, test)
        allowed = ",".join(map(str, sorted(os.sched_getaffinity(0))[:cores]))
        output, memory = measured(["taskset", "--cpu-list", allowed, RSMAP, "sql", database, MODEL, "--format", "json"])
        with closing(sqlite3.connect(database)) as connection:
            rows = connection.execute("SELECT chunk FROM inferred_token WHERE sentence >= ? ORDER BY id", [len(train)])
            tags = [tag for (tag,) in rows]
    learned, inferred = (json.loads(line)[0] for line in output.splitlines())
    return {
        "f1": chunk_f1(test, tags),
        "learn_s": round(learned["unroll_s"] + learned["learn_s"] + learned["write_s"], 2),
        "tag_s": round(inferred["unroll_s"] + inferred["solve_s"] + inferred["write_s"], 2),
        "memory_mib": round(memory),
        **{name: learned[name] for name in ("iterations", "objective", "weights")},
    }


def attributes(sentence: Sentence) -> list[list[str]]:
    found: list[list[str]] = [[] for _ in sentence]
    for position, own in enumerate(found):
        for number, (column, offsets) in enumerate(FEATURES):
            if position + offsets[0] >= 0 and position + offsets[-1] < len(sentence):
                own.append(f"{number}=" + " ".join(sentence[position + offset][column] for offset in offsets))
    found[0].append("start")
    found[-1].append("end")
    return found


def run_crfsuite() -> dict[str, Any]:
    """Only its training is timed, without the Python that makes and loads its features."""
    import pycrfsuite  # type: ignore[import-not-found,import-untyped,unused-ignore]

    trainer = pycrfsuite.Trainer(params={"c2": 1}, verbose=False)
    for sentence in read("train"):
        trainer.append(attributes(sentence), [token[2] for token in sentence])
    with tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        trainer.train(f"{folder}/model")
        seconds = time.perf_counter() - began
        tagger = pycrfsuite.Tagger()
        tagger.open(f"{folder}/model")
        test = read("test")
        tags = [tag for sentence in test for tag in tagger.tag(attributes(sentence))]
    last = trainer.logparser.last_iteration
    return {
        "f1": chunk_f1(test, tags),
        "learn_s": round(seconds, 2),
        "iterations": last["num"],
        "objective": last["loss"],
    }


def run() -> dict[str, Any]:
    train, test = read("train"), read("test")
    two, one = run_rsmap(train, test, 2), run_rsmap(train, test, 1)
    output, memory = measured([sys.executable, __file__])
    peer = {**json.loads(output), "memory_mib": round(memory)}
    return {
        "f1": two["f1"],
        "time_ratio_two_cores": round(two["learn_s"] / peer["learn_s"], 3),
        "time_ratio_one_core": round(one["learn_s"] / peer["learn_s"], 3),
        "memory_ratio": round(two["memory_mib"] / peer["memory_mib"], 2),
        "two_cores": two,
        "one_core": one,
        "crfsuite": peer,
    }


if __name__ == "__main__":
    print(json.dumps(run_crfsuite()))
