"""Laser logs cast in the KTH floor plans, with the truth about their doors."""

import gzip
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import cv2
import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]

BEAMS = 361
REACH_M = 20.0
NOISE_M = 0.02
STEP_M = 1.0


class Door(NamedTuple):
    """Its sides are the portals of the spaces that it joins, each as two ends."""

    sides: list[Points]
    shut: bool


@dataclass
class Plan:
    spaces: list[Points]
    # Each face has two ends, and is seen from its left only.
    faces: Points
    # For each face, the index of the shut door that it is, or -1.
    face_doors: NDArray[np.int64]
    doors: list[Door]


def cross(a: Points, b: Points) -> Points:
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def read_spaces(path: Path) -> list[tuple[Points, list[bool]]]:
    """Each space's edges in metres, anticlockwise, and which of them are portals."""
    floor = ElementTree.fromstring(gzip.decompress(path.read_bytes()))
    scale = next(floor.iter("Scale"))
    metres = float(scale.attrib["RealDistance"]) / float(scale.attrib["PixelDistance"])
    spaces = []
    for space in floor.iter("space"):
        lines = [line.attrib for line in space.iter("linesegment")]
        edges = metres * np.array([[float(line[key]) for key in ("x1", "y1", "x2", "y2")] for line in lines])
        edges = edges.reshape(-1, 2, 2)
        portals = [line["type"] == "Portal" for line in lines]
        if len(edges) >= 3:
            is_anticlockwise = cross(edges[:, 0], edges[:, 1]).sum() > 0
            spaces.append((edges, portals) if is_anticlockwise else (edges[::-1, ::-1], portals[::-1]))
    return spaces


def pair_portals(portals: list[Points]) -> list[list[Points]]:
    """A portal is drawn from each of its sides, running opposite ways."""
    pairs = []
    left = list(portals)
    while left:
        portal = left.pop()
        misses = [float(np.linalg.norm(other[::-1] - portal, axis=1).max()) for other in left]
        pairs.append([portal, left.pop(int(np.argmin(misses)))] if misses and min(misses) < 0.9 else [portal])
    return pairs


def build_plan(path: Path, random: np.random.Generator) -> Plan:
    """Portals of 0.6 to 1.3 m are doors. Half of them are shut, and set back by 3 to 10 cm on each side."""
    spaces = read_spaces(path)
    edges = [pair for space, portals in spaces for pair in zip(space, portals, strict=True)]
    faces = [(edge, -1) for edge, is_portal in edges if not is_portal]
    doors: list[Door] = []
    for sides in pair_portals([edge for edge, is_portal in edges if is_portal]):
        is_door = 0.6 <= np.linalg.norm(sides[0][1] - sides[0][0]) <= 1.3
        is_shut = bool(is_door and random.random() < 0.5)
        if is_shut:
            for side in sides:
                along = (side[1] - side[0]) / np.linalg.norm(side[1] - side[0])
                leaf = side + random.uniform(0.03, 0.1) * np.array([along[1], -along[0]])
                faces += [(np.array([side[0], leaf[0]]), -1), (leaf, len(doors)), (np.array([leaf[1], side[1]]), -1)]
        elif len(sides) == 2:
            faces += [(np.array([sides[0][0], sides[1][1]]), -1), (np.array([sides[1][0], sides[0][1]]), -1)]
        if is_door:
            doors.append(Door(sides, is_shut))
    outlines = [space[:, 0] for space, _ in spaces]
    return Plan(outlines, np.array([face for face, _ in faces]), np.array([door for _, door in faces]), doors)


def viewpoints(space: Points, random: np.random.Generator) -> list[Points]:
    """One for each square metre that has room for a robot; in a hall, no more than 60."""
    low, high = space.min(axis=0), space.max(axis=0)
    axes = [np.arange(first, last, STEP_M) for first, last in zip(low, high, strict=True)]
    spots = np.array(np.meshgrid(*axes, indexing="ij")).reshape(2, -1).T
    spots += random.uniform(0, STEP_M, spots.shape)
    outline = space.astype(np.float32)
    inside = [spot for spot in spots if cv2.pointPolygonTest(outline, (spot[0], spot[1]), True) > 0.3]
    return [inside[i] for i in sorted(random.permutation(len(inside))[:60])]


def cast(plan: Plan, position: Points, yaw: float) -> tuple[Points, NDArray[np.int64]]:
    """Each beam's range, infinite for a miss, and the face that it hit."""
    start, end = plan.faces[:, 0] - position, plan.faces[:, 1] - position
    reach_m = REACH_M + np.linalg.norm(end - start, axis=1)
    near = np.flatnonzero((cross(start, end) > 0) & (np.linalg.norm(start, axis=1) < reach_m))
    start, end = start[near], end[near]
    angles = yaw + np.linspace(-np.pi / 2, np.pi / 2, BEAMS)
    normals = np.column_stack([np.sin(angles), -np.cos(angles)])
    past_start, past_end = normals @ start.T, normals @ end.T
    beams, hit = np.nonzero((past_start >= 0) & (past_end < 0))
    ranges_m = cross(start, end)[hit] / (past_start[beams, hit] - past_end[beams, hit])
    # The nearest is written last.
    order = np.argsort(-ranges_m)
    nearest_m, faces = np.full(BEAMS, np.inf), np.zeros(BEAMS, np.int64)
    nearest_m[beams[order]], faces[beams[order]] = ranges_m[order], near[hit[order]]
    return np.where(nearest_m < REACH_M, nearest_m, np.inf), faces


def write_log(plan: Plan, path: Path, random: np.random.Generator) -> NDArray[np.int64]:
    """Scans every space, and returns the number of echoes from each face."""
    echoes = np.zeros(len(plan.faces), np.int64)
    with path.open("w") as log:
        for space in plan.spaces:
            for position in viewpoints(space, random):
                yaw = random.uniform(-np.pi, np.pi)
                ranges_m, faces = cast(plan, position, yaw)
                echoes += np.bincount(faces[np.isfinite(ranges_m)], minlength=len(echoes))
                readings = np.clip(ranges_m + random.normal(0, NOISE_M, BEAMS), 0.01, 81.91).round(3)
                text = " ".join(map(str, readings.tolist()))
                log.write(f"FLASER {BEAMS} {text} {position[0]:.4f} {position[1]:.4f} {yaw:.5f} 0 0 0 0 bench 0\n")
    return echoes
