"""The best worlds of the UAI 2014 models with default options, scored here, beside the best known."""

import csv

import uai_files
from common import data

# The best known scores have five decimals.
ROUNDING = 1e-4


def run() -> dict[str, float]:
    with data("relational/uai2014/map_values.tsv").open() as file:
        known = {row["instance"]: float(row["best_log10"]) for row in csv.DictReader(file, delimiter="\t")}
    optimal = 0
    ratios = []
    runs = []
    for name, path in uai_files.instances("map").items():
        runs.append(done := uai_files.solve("MAP", path))
        score = uai_files.read_model(path).log10_score([int(word) for word in done.words[2:]])
        best = known[f"map/{name}"]
        print(f"{name:20} {done.status:14} {score:12.5f} of {best:12.5f}  {done.cpu_s:5.2f} s of CPU", flush=True)
        if name.startswith("Segmentation"):
            optimal += score > best - ROUNDING
        else:
            ratios.append(score / best)
    return {
        "segmentation_optimal": optimal,
        "segmentation_instances": len(runs) - len(ratios),
        "object_detection_worst_ratio": min(ratios),
        "object_detection_best_ratio": max(ratios),
        "longest_wall_s": max(done.wall_s for done in runs),
        "longest_cpu_s": max(done.cpu_s for done in runs),
    }
