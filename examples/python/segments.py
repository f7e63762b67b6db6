"""Learns to tell doors from walls along one corridor, and labels another, whose range readings are just as noisy."""

import numpy as np
import pandas as pd

import rsmap

random = np.random.default_rng(0)
is_door = np.arange(400) % 20 < 5
truth = np.where(is_door, "door", "wall")
segments = pd.DataFrame(
    {
        "id": range(400),
        "corridor": np.repeat([1, 2], 200),
        "depth_m": random.normal(0.1 * is_door, 0.06),
        "type": [*truth[:200], *[None] * 200],  # a missing cell is unknown
    }
)

connection = rsmap.connect()
connection.insert("segment", segments, key="id")
connection.executescript("""
    CREATE DOMAIN segment_type AS ('wall', 'door');
    CREATE VARIABLE segment.type IN segment_type;
    CREATE TEMPLATE depth AS SELECT s.type, s.depth_m FROM segment s;
    CREATE TEMPLATE beside AS SELECT a.type, b.type FROM segment a JOIN segment b ON b.id = a.id + 1;
    CREATE MODEL alone AS (depth);
    CREATE MODEL together AS (depth, beside);
""")

for model in ("alone", "together"):
    connection.execute(f"LEARN {model} WHERE corridor = ?", [1])
    connection.execute(f"INFER {model} WHERE corridor = :corridor", {"corridor": 2})
    labelled = connection.execute("SELECT id, type, type_p FROM inferred_segment ORDER BY id").df()
    print(f"{model}: {np.mean(labelled['type'] == truth[200:]):.0%} right")
