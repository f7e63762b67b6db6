"""A map's scale from 20 objects of the Stanford 3D Scene Graph: queries/scenes/scale.sql.

Sizes are learned on every other room. A map is drawn from the rest, a whole room at a time, and shrunk or grown.
"""

import math
import random
from statistics import fmean, median

from common import sql
from scene_parts import Part, database_of, read, stanford

MAPS = 300
OBJECTS = 20


def run() -> dict[str, float]:
    objects = [part for part in stanford()[0] if part.kind == "object"]
    parts = [part for part in objects if part.map_id % 2 == 0]
    rooms: dict[int, list[Part]] = {}
    for part in objects:
        if part.map_id % 2:
            rooms.setdefault(part.map_id, []).append(part)
    draw = random.Random(0)
    scales = {-1 - number: math.exp(draw.uniform(-3, 3)) for number in range(MAPS)}
    for map_id, scale in scales.items():
        seen = [part for room in draw.sample(list(rooms.values()), OBJECTS) for part in room][:OBJECTS]
        for part in seen:
            sizes = (size / scale for size in (part.length, part.width, part.height, part.elevation))
            parts.append(Part(-len(parts), map_id, part.kind, part.label, *sizes))
    unscaled = "CREATE TABLE unscaled_map (map_id PRIMARY KEY, log_scale REAL);"
    unscaled += "INSERT INTO unscaled_map SELECT DISTINCT map_id, NULL FROM scene_part WHERE map_id < 0;\n"
    with database_of(parts) as database:
        found = sql(database, unscaled + read("scale.sql"))[-1]
    ratios = [(row["metres_per_unit"] / scales[row["map_id"]], row["relative_sd"]) for row in found]
    errors = sorted(abs(ratio - 1) for ratio, _ in ratios)
    return {
        "median_error": median(errors),
        "ninth_decile_error": errors[len(errors) * 9 // 10],
        "within_two_deviations": fmean(abs(math.log(ratio)) < 2 * deviation for ratio, deviation in ratios),
    }
