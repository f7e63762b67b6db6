"""The COLD topological maps, and the synthetic evidence of Zheng, Pronobis and Rao's protocol."""

import ast
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from common import data

BUILDINGS = ("Freiburg", "Saarbrucken", "Stockholm")
CLASSES = ("DW", "CR", "1PO", "2PO", "LO", "LAB", "BA", "KT", "MR", "UT")
# For each level of noise, the range of the classes that are not favoured: at a right node, and at a wrong one.
RANGES = {5: ((0.07, 0.13), (0.17, 0.22)), 6: ((0.17, 0.234), (0.13, 0.155))}


@dataclass
class Node:
    x: float
    y: float
    is_placeholder: bool
    label: int
    neighbours: set[int]


Graph = dict[int, Node]


def keep(graph: Graph, wanted: set[int]) -> Graph:
    return {
        key: Node(node.x, node.y, node.is_placeholder, node.label, node.neighbours & wanted)
        for key, node in graph.items()
        if key in wanted
    }


def largest_component(graph: Graph) -> Graph:
    left = set(graph)
    best: set[int] = set()
    while left:
        found = front = {min(left)}
        while front:
            front = {other for key in front for other in graph[key].neighbours} - found
            found = found | front
        left -= found
        best = max(best, found, key=len)
    return keep(graph, best)


def read_graph(folder: Path, labels: dict[str, int]) -> Graph:
    rooms = dict(line.split() for line in (folder / "rooms.dat").read_text().splitlines())
    graph = {}
    for fields in map(str.split, (folder / "nodes.dat").read_text().splitlines()):
        label = labels["1PO" if rooms.get(fields[0]) == "7-2PO-1" else fields[8]]
        neighbours = {int(field) for field in fields[10::3]} - {-1, int(fields[0])}
        graph[int(fields[0])] = Node(float(fields[2]), float(fields[3]), fields[1] == "1", label, neighbours)
    graph = keep(graph, {key for key, node in graph.items() if 0 <= node.label < len(CLASSES)})
    for key, node in graph.items():
        for other in node.neighbours:
            graph[other].neighbours.add(key)
    return largest_component(graph)


def read_graphs() -> list[tuple[str, Graph]]:
    """Each graph, after the name of its building. Like the authors' loader, it skips the ten floor6_base drives."""
    root = data("indoor/cold-topomaps")
    labels = ast.literal_eval((root / "categories" / "full.yaml").read_text())["FW"]
    return [
        (building, read_graph(folder, labels))
        for building in BUILDINGS
        for folder in sorted((root / "graphs" / building).iterdir())
        if not folder.name.startswith("floor6_base")
    ]


def draw_evidence(labels: list[int], level: int, random: np.random.Generator) -> NDArray[np.float64]:
    """A row of likelihoods for each node. A fifth of the nodes favour a wrong class, or now and then none."""
    right, wrong = RANGES[level]
    likelihoods = random.uniform(*right, size=(len(labels), len(CLASSES)))
    favoured = np.array(labels)
    for node in random.choice(len(labels), len(labels) // 5 + 1, replace=False):
        likelihoods[node] = random.uniform(*wrong, size=len(CLASSES))
        favoured[node] = random.integers(len(CLASSES))
        if favoured[node] == labels[node]:
            favoured[node] = -1
    nodes = np.flatnonzero(favoured >= 0)
    likelihoods[nodes, favoured[nodes]] = random.uniform(0.5, 0.7, size=len(nodes))
    likelihoods /= likelihoods.sum(axis=1, keepdims=True)
    return likelihoods
