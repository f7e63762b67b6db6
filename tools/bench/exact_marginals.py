"""Exact marginals on one thread, beside pyAgrum's junction tree for Markov random fields.

rsmap is timed as a whole command, with starting up and reading the file. pyAgrum is timed from the moment that the
model is in memory. Both in CPU-seconds.
"""

import importlib
import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path
from statistics import geometric_mean

import numpy as np

import uai_files

# One or two of each family that pyAgrum can finish.
COMPARED = (
    "Grids_11",
    "Grids_13",
    "Grids_14",
    "CSP_12",
    "Segmentation_11",
    "Segmentation_12",
    "Pedigree_11",
    "Promedus_11",
)
LARGE_GRIDS = ("Grids_15", "Grids_16", "Grids_17", "Grids_18")


def run_peer(path: Path) -> tuple[float, list[uai_files.Floats]]:
    gum = importlib.import_module("pyagrum")
    gum.setNumberOfThreads(1)
    model = uai_files.read_model(path)
    field = gum.MarkovRandomField()
    for variable, labels in enumerate(model.labels):
        field.add(gum.RangeVariable(f"v{variable}", "", 0, labels - 1))
    # It takes one factor for each set of variables, and its products overflow unless the tables are scaled.
    merged: dict[tuple[int, ...], uai_files.Floats] = {}
    for scope, table in zip(model.scopes, model.tables, strict=True):
        key = tuple(sorted(scope))
        merged[key] = merged.get(key, np.ones(1)) * table.transpose(np.argsort(scope)) / table.max()
    for key, table in merged.items():
        factor = field.addFactor([f"v{variable}" for variable in key])
        axes = [key.index(int(name[1:])) for name in reversed(factor.names)]
        factor.fillWith(table.transpose(axes).ravel().tolist())
    start = time.process_time()
    engine = gum.ShaferShenoyMRFInference(field)
    engine.setEvidence({f"v{variable}": label for variable, label in uai_files.read_evidence(path).items()})
    engine.makeInference()
    beliefs = [engine.posterior(variable).toarray() for variable in range(len(model.labels))]
    return time.process_time() - start, beliefs


def run_peer_within_memory(path: Path) -> tuple[float, list[uai_files.Floats]] | None:
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork"), uai_files.limit_memory(8)) as pool:
        try:
            return pool.submit(run_peer, path).result()
        except (MemoryError, BrokenProcessPool):
            return None
        except Exception as error:
            # pyAgrum has no type for running out of memory.
            if "bad_alloc" not in str(error):
                raise
            return None


def difference(done: uai_files.Run, beliefs: list[uai_files.Floats]) -> float:
    return max(float(np.abs(a - b).max()) for a, b in zip(uai_files.marginals(done.words), beliefs, strict=True))


def run() -> dict[str, float]:
    paths = uai_files.instances("mar")
    figures: dict[str, float] = {}
    ratios = []
    for name in COMPARED + LARGE_GRIDS:
        done = uai_files.solve("MAR", paths[name], "--method", "exact", "--threads", "1")
        figures[f"{name}_s"] = done.cpu_s
        reference = uai_files.marginals(paths[name].with_suffix(".MAR").read_text().split())
        line = f"{name:16} {done.status} {done.cpu_s:6.3f} s, {difference(done, reference):.0e} from the reference"
        if name in COMPARED and (peer := run_peer_within_memory(paths[name])):
            figures[f"{name}_pyagrum_s"] = peer[0]
            ratios.append(peer[0] / done.cpu_s)
            line += (
                f"; pyAgrum {peer[0]:6.2f} s, {ratios[-1]:5.1f} times as long, {difference(done, peer[1]):.0e} apart"
            )
        print(line, flush=True)
    return figures | {"compared": len(ratios), "least_speedup": min(ratios), "mean_speedup": geometric_mean(ratios)}
