"""Marginals of the UAI 2014 models with default options: the mean absolute error of each family."""

from collections import defaultdict
from statistics import fmean

import numpy as np

import uai_files


def run() -> dict[str, float]:
    errors = defaultdict(list)
    runs = []
    for name, path in uai_files.instances("mar").items():
        runs.append(done := uai_files.solve("MAR", path))
        reference = uai_files.marginals(path.with_suffix(".MAR").read_text().split())
        known = uai_files.read_evidence(path)
        pairs = enumerate(zip(uai_files.marginals(done.words), reference, strict=True))
        error = fmean(np.abs(ours - theirs).mean() for variable, (ours, theirs) in pairs if variable not in known)
        errors[name.split("_")[0]].append(error)
        print(f"{name:20} {done.status:14} error {error:.1e}  {done.cpu_s:5.2f} s of CPU", flush=True)
    return {f"{family}_error": fmean(values) for family, values in errors.items()} | {
        "exact": sum(done.status == "exact" for done in runs),
        "instances": len(runs),
        "longest_wall_s": max(done.wall_s for done in runs),
        "longest_cpu_s": max(done.cpu_s for done in runs),
    }
