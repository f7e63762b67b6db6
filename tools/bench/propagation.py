"""Belief propagation on a 300 x 300 grid: millions of messages for each second of solve_s, beside a bare loop."""

import subprocess
import tempfile
from pathlib import Path

import grids
from common import data, sql

SIDE = 300
MESSAGES = 4 * SIDE * (SIDE - 1)
# The bare loop's own numbers of sweeps.
SWEEPS = {2: 200, 8: 100, 32: 50}
REPEATS = 3


def floor_rates(program: Path) -> dict[int, float]:
    lines = subprocess.run([program], capture_output=True, text=True, check=True).stdout.splitlines()
    return {int(line.split()[0]): float(line.split()[1]) for line in lines}


def rates(labels: int, pairs: str) -> tuple[float, float]:
    """The best of a few runs, on one thread and on two."""
    runs = "".join(grids.infer(SWEEPS[labels], threads) for threads in (1, 2) * REPEATS)
    seconds = [rows[0]["solve_s"] for rows in sql(":memory:", grids.tables(SIDE) + grids.model(labels, pairs) + runs)]
    millions = SWEEPS[labels] * MESSAGES / 1e6
    return millions / min(seconds[0::2]), millions / min(seconds[1::2])


def run() -> dict[str, float]:
    figures: dict[str, float] = {}
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / "floor"
        source = data("../tools/bp_floor.cpp")
        subprocess.run(["g++", "-O3", "-march=native", "-ffast-math", source, "-o", program], check=True)
        floors = [floor_rates(program) for _ in range(REPEATS)]
    for labels in SWEEPS:
        floor = figures[f"floor_{labels}"] = max(rate[labels] for rate in floors)
        for pairs in grids.PAIRS:
            one, two = rates(labels, pairs)
            print(f"{labels:2} {pairs:13} {one:6.1f} M/s, {one / floor:.2f} x floor; two threads {two / one:.2f} x")
            figures[f"{pairs}_{labels}"] = one
            figures[f"{pairs}_{labels}_over_floor"] = one / floor
            figures[f"{pairs}_{labels}_two_thread_gain"] = two / one
    return figures
