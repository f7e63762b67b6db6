"""The COLD topological maps, leaving one building out: the three models of queries/relational/topomaps.sql."""

import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import fmean

import numpy as np

from cold_graphs import BUILDINGS, CLASSES, Graph, draw_evidence, keep, read_graphs
from common import sql
from relational import load, query_file

MODELS = ("potts", "graph_spn", "crf")
BEST = {"level6_accuracy": "crf", "level5_placeholder_accuracy": "crf", "novelty_auc": "graph_spn"}
DRAWS = 3
# Whether exchanging two classes makes a map novel.
SWAPS = {("1PO", "1PO"): False, ("1PO", "2PO"): False, ("DW", "CR"): True, ("CR", "1PO"): True}

Graphs = list[tuple[str, Graph]]


def load_graphs(database: Path, graphs: Graphs, level: int) -> None:
    """Draw 0 of the evidence is for learning, and the others are for scoring."""
    random = np.random.default_rng(level)
    nodes: list[tuple[object, ...]] = []
    edges, draws = [], []
    for number, (building, graph) in enumerate(graphs):
        ids = {key: len(nodes) + place for place, key in enumerate(graph)}
        nodes += [
            (ids[key], building, number, n.x, n.y, n.is_placeholder, CLASSES[n.label]) for key, n in graph.items()
        ]
        edges += [(ids[key], ids[other]) for key, node in graph.items() for other in sorted(node.neighbours)]
        seen = [key for key, node in graph.items() if not node.is_placeholder]
        for draw in range(DRAWS + 1):
            for key, row in zip(seen, draw_evidence([graph[key].label for key in seen], level, random), strict=True):
                draws += [(draw, ids[key], *pair) for pair in zip(CLASSES, row.tolist(), strict=True)]
    load(database, "node", "id INTEGER PRIMARY KEY, building, graph, x, y, placeholder, class", nodes)
    load(database, "edge", "a INTEGER, b INTEGER", edges)
    load(database, "drawn", "draw, node_id INTEGER, class, likelihood", draws)
    load(database, "evidence", "node_id INTEGER, class, likelihood", [])
    sql(database, query_file("topomaps"))


def use_draw(draw: int) -> str:
    return (
        f"DELETE FROM evidence; INSERT INTO evidence SELECT node_id, class, likelihood FROM drawn WHERE draw = {draw};"
    )


def learn(database: Path, model: str, building: str) -> None:
    options = "WITH (method = 'likelihood', iterations = 60)" if model == "crf" else ""
    if model != "potts":
        sql(database, f"{use_draw(0)} LEARN {model} WHERE building <> '{building}' {options}")


def accuracies(database: Path, model: str, building: str, scored: str) -> tuple[float, float]:
    """The mean over graphs and draws, and the share of the scored doorways that are found."""
    rows = []
    for draw in range(1, DRAWS + 1):
        rows += sql(
            database,
            f"""{use_draw(draw)} INFER {model} WHERE building = '{building}' HIDING (node.class)
                  {"" if model == "graph_spn" else "WITH (method = 'bp')"};
                SELECT avg(i.class = n.class) AS accuracy, total(n.class = 'DW') AS doorways,
                       total(n.class = 'DW' AND i.class = 'DW') AS found
                FROM node n JOIN inferred_node i USING (id)
                WHERE n.building = '{building}' AND n.{scored} GROUP BY n.graph""",
        )[-1]
    return fmean(row["accuracy"] for row in rows), sum(row["found"] for row in rows) / sum(
        row["doorways"] for row in rows
    )


def novelty_auc(database: Path, model: str, building: str) -> float:
    """Without evidence, a map's score is the log-probability of its labels, divided by their number."""
    # A likelihood of 1 for every class says nothing.
    sql(database, "DELETE FROM evidence; INSERT INTO evidence SELECT node_id, class, 1 FROM drawn WHERE draw = 0")
    sizes = sql(database, f"SELECT graph, count(*) AS n FROM node WHERE building = '{building}' GROUP BY graph")[0]
    scores: dict[bool, list[float]] = {False: [], True: []}
    for size in sizes:
        infer = f"INFER {model} WHERE graph = {size['graph']}"
        script = f"{infer} HIDING (node.class) WITH (method = 'bp');"
        for one, other in SWAPS:
            swap = f"""UPDATE node SET class = iif(class = '{one}', '{other}', '{one}')
                       WHERE graph = {size["graph"]} AND class IN ('{one}', '{other}');"""
            script += f"{swap} {infer}; {swap}"
        log_z, *log_scores = (rows[0]["log_z"] for rows in sql(database, f"BEGIN; {script} ROLLBACK"))
        for is_novel, log_score in zip(SWAPS.values(), log_scores, strict=True):
            scores[is_novel].append(round((log_score - log_z) / size["n"], 9))
    return fmean((novel < usual) + (novel == usual) / 2 for novel in scores[True] for usual in scores[False])


def run() -> dict[str, float]:
    graphs = read_graphs()
    explored = [
        (name, keep(graph, {key for key, n in graph.items() if not n.is_placeholder})) for name, graph in graphs
    ]
    folds = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        for name, chosen, level, scored in (
            ("level6", explored, 6, "placeholder = 0"),
            ("level5_placeholder", graphs, 5, "placeholder = 1"),
        ):
            database = Path(folder) / f"{name}.db"
            load_graphs(database, chosen, level)
            for model in MODELS:
                for building in BUILDINGS:
                    learn(database, model, building)
                    accuracy, doorways = accuracies(database, model, building, scored)
                    folds[f"{model}_{name}_accuracy"].append(accuracy)
                    folds[f"{model}_{name}_doorway_accuracy"].append(doorways)
                    if chosen is explored:
                        folds[f"{model}_novelty_auc"].append(novelty_auc(database, model, building))
    figures = {key: fmean(values) for key, values in folds.items()}
    return {measure: figures[f"{model}_{measure}"] for measure, model in BEST.items()} | figures
