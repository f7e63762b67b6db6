"""WebKB, leaving one university out: queries/relational/webkb.sql, with and without its links."""

import tempfile
from pathlib import Path
from statistics import fmean

from common import data
from relational import lines_of, load, query_file, scores

UNIVERSITIES = ("cornell", "texas", "washington", "wisconsin")


def load_pages(database: Path) -> None:
    pages, words, links = [], [], []
    for university in UNIVERSITIES:
        for line in lines_of(data(f"relational/webkb/{university}.content.gz")):
            url, *present, kind = line.split()
            pages.append((url, university, kind))
            words += [(url, word) for word, flag in enumerate(present) if flag == "1"]
        links += [line.split() for line in lines_of(data(f"relational/webkb/{university}.cites"))]
    load(database, "page", "url TEXT PRIMARY KEY, university TEXT, kind TEXT", pages)
    load(database, "has_word", "page TEXT, word INTEGER", words)
    load(database, "link", "target TEXT, source TEXT", links)


def run() -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        database = Path(folder) / "webkb.db"
        load_pages(database)
        folds = [row for row in scores(database, query_file("webkb")) if row["fold"]]
    figures = {f"{row['model']}_{row['fold']}_accuracy": row["accuracy"] for row in folds}
    for model in ("words_alone", "relational"):
        for measure in ("accuracy", "log_loss"):
            figures[f"{model}_{measure}"] = fmean(row[measure] for row in folds if row["model"] == model)
    return figures
