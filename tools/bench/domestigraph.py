"""The rooms of DomestiGraph's homes, labelled from their sizes: each alone, and all together."""

from scene_parts import compare_models, homes


def run() -> dict[str, float]:
    return compare_models(*homes())
