"""queries/categories.sql with its shipped weights, on simulated buildings that it was not trained on."""

import subprocess
import tempfile
from pathlib import Path
from statistics import fmean

from common import ROOT, RSMAP, sql

ACCURACY = """SELECT avg(i.category = t.category) FILTER (WHERE id > 0) AS places,
                     avg(i.category = t.category) FILTER (WHERE id < 0) AS placeholders
              FROM truth t JOIN inferred_place_category i USING (id);"""
# Every fifth label is one of the nine wrong ones.
NOISY_LABELS = """INSERT INTO category_evidence (map_id, place_id, category)
                  SELECT map_id, id, wrong.label FROM truth JOIN rs_domain own ON own.label = category
                  JOIN rs_domain wrong ON wrong.position = 1 + (own.position - 1 + (id % 5 = 0) * (1 + id / 5 % 9)) % 10
                  WHERE id > 0 AND own.name = 'place_use' AND wrong.name = 'place_use';"""


def score(database: Path) -> dict[str, float]:
    definitions, procedure = (ROOT / "queries" / "categories.sql").read_text(encoding="utf-8").split("\n--map ")
    procedure = procedure.split("\n", 1)[1]
    sql(database, definitions + (ROOT / "queries" / "categories.weights.sql").read_text(encoding="utf-8"))
    # The first lines for training give placeholders their truth.
    sql(
        database,
        f"""REPLACE INTO map_in_hand SELECT id FROM map; {procedure.replace("--train     ", "")}
            CREATE TABLE truth AS SELECT * FROM place_category WHERE category IS NOT NULL;
            DELETE FROM category_evidence; {procedure}""",
    )
    as_given = "SELECT avg(e.category = t.category) AS a FROM truth t JOIN category_evidence e ON e.place_id = t.id"
    figures = {"given_labels_accuracy": sql(database, f"BEGIN; {NOISY_LABELS} {as_given}; ROLLBACK")[0][0]["a"]}
    for name, change in (
        ("objects", ""),
        ("labels_and_objects", NOISY_LABELS),
        ("labels", "DELETE FROM object;"),
        ("plan", "DELETE FROM category_evidence;"),
    ):
        row = sql(database, f"{change} INFER categories; {ACCURACY}")[-1][0]
        figures |= {f"{name}_accuracy": row["places"], f"{name}_placeholder_accuracy": row["placeholders"]}

    maps = [row["map_id"] for row in sql(database, "SELECT DISTINCT map_id FROM truth WHERE category = 'corridor'")[0]]
    novelty = []
    for category in (
        "category",
        "iif(category = 'corridor', 'office', iif(category = 'office', 'corridor', category))",
    ):
        script = f"""DELETE FROM category_evidence;
                     INSERT INTO category_evidence (map_id, place_id, category, likelihood)
                     SELECT map_id, id, {category}, 1 FROM truth WHERE id > 0;"""
        script += "".join(
            f"DELETE FROM map_in_hand; INSERT INTO map_in_hand VALUES ({key}); {procedure}" for key in maps
        )
        rows = sql(database, f"BEGIN; {script} SELECT * FROM map_novelty; COMMIT")[-1]
        novelty.append([row["novelty"] for row in rows if row["map_id"] in maps])
    usual, swapped = novelty
    return figures | {
        "usual_novelty": fmean(usual),
        "swapped_novelty": fmean(swapped),
        "novelty_auc": fmean(one > other for one in swapped for other in usual),
    }


def run() -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        database = Path(folder) / "maps.db"
        simulate = RSMAP.with_name("rsmap-simulate")
        subprocess.run([simulate, "categories", "--seed", "9000", "--count", "30", "--database", database], check=True)
        return score(database)
