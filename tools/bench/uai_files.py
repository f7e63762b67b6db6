"""UAI models for the benchmarks, read without the engine. Not a benchmark itself."""

import gzip
import math
import resource
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from common import RSMAP, BenchmarkError, data

Floats = NDArray[np.float64]


@dataclass
class Model:
    labels: list[int]
    scopes: list[list[int]]
    tables: list[Floats]

    def log10_score(self, world: list[int]) -> float:
        entries = (table[tuple(world[v] for v in scope)] for scope, table in zip(self.scopes, self.tables, strict=True))
        return sum(math.log10(entry) if entry > 0 else -math.inf for entry in entries)


@dataclass
class Run:
    words: list[str]
    status: str
    wall_s: float
    cpu_s: float


def instances(task: str) -> dict[str, Path]:
    """By name. The references of the relational family are wrong, so it is left out."""
    paths = sorted(data(f"relational/uai2014/{task}").glob("*.uai.gz"))
    return {path.name.removesuffix(".uai.gz"): path for path in paths if not path.name.startswith("relational")}


def read_model(path: Path) -> Model:
    words = iter(gzip.decompress(path.read_bytes()).split()[1:])

    def counted() -> list[bytes]:
        return [next(words) for _ in range(int(next(words)))]

    labels = [int(word) for word in counted()]
    scopes = [[int(word) for word in counted()] for _ in range(int(next(words)))]
    return Model(labels, scopes, [np.array(counted(), float).reshape([labels[v] for v in scope]) for scope in scopes])


def read_evidence(path: Path) -> dict[int, int]:
    numbers = [int(word) for word in path.with_suffix(".evid").read_text().split()[1:]]
    return dict(zip(numbers[::2], numbers[1::2], strict=True))


def marginals(words: list[str]) -> list[Floats]:
    rest = iter(words[2:])
    return [np.array([next(rest) for _ in range(int(next(rest)))], float) for _ in range(int(words[1]))]


def limit_memory(gibibytes: int) -> Callable[[], None]:
    return lambda: resource.setrlimit(resource.RLIMIT_AS, (gibibytes << 30, gibibytes << 30))


def cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def solve(task: str, path: Path, *options: str) -> Run:
    """`rsmap uai` in 4 GiB, which the operating system enforces."""
    command = [str(RSMAP), "uai", task, str(path), str(path.with_suffix(".evid")), *options]
    wall, cpu = time.perf_counter(), cpu_of_children()
    done = subprocess.run(command, capture_output=True, text=True, check=False, preexec_fn=limit_memory(4))
    if done.returncode != 0:
        raise BenchmarkError(f"{path.name}: {done.stderr}")
    status = done.stderr.strip().removeprefix("status: ")
    return Run(done.stdout.split(), status, time.perf_counter() - wall, cpu_of_children() - cpu)
