"""Rooms and objects of the Stanford 3D Scene Graph, labelled from their sizes: each alone, and all together."""

from scene_parts import compare_models, stanford


def run() -> dict[str, float]:
    return compare_models(*stanford())
