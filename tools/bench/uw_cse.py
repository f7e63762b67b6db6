"""Tuffy's UW-CSE program, with each clause as a template: the time to unroll it and draw 100 samples by MC-SAT."""

import re
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import fmean

import uai_files
from common import data, sql

QUERY = "advisedBy"
ATOM = re.compile(r"(!?)(\w+)\(([^)]*)\)")
SAMPLES = 100
REPEATS = 3

# Whether it is negated, the predicate, and its arguments.
Literal = tuple[bool, str, list[str]]


def literals(text: str) -> list[Literal]:
    return [(sign == "!", name, [part.strip() for part in rest.split(",")]) for sign, name, rest in ATOM.findall(text)]


class Program:
    def __init__(self, folder: Path) -> None:
        lines = [line.strip() for line in (folder / "prog.mln").read_text().splitlines() if not line.startswith("//")]
        weighted = [line.split(None, 1) for line in lines if re.match(r"-?\d", line)]
        self.clauses = [(float(weight), text) for weight, text in weighted if float(weight) != 0]
        self.types = {name: types for line in lines if re.match(r"\*?[a-z]", line) for _, name, types in literals(line)}
        self.facts = literals((folder / "evidence.db").read_text())

    def tables(self) -> str:
        script = ["BEGIN"]
        constants = defaultdict(set)
        for name, types in self.types.items():
            columns = ", ".join(f"c{i}" for i in range(len(types)))
            truth = "truth INTEGER, " if name == QUERY else ""
            declared = "".join(f"c{i} TEXT, " for i in range(len(types)))
            script.append(f"CREATE TABLE {name} ({declared}{truth}PRIMARY KEY ({columns})) WITHOUT ROWID")
        for _, name, arguments in self.facts:
            script.append(f"INSERT OR IGNORE INTO {name} VALUES ({', '.join(map(repr, arguments))})")
            for kind, constant in zip(self.types[name], arguments, strict=True):
                constants[kind].add(constant)
        for kind, members in constants.items():
            script.append(f"CREATE TABLE all_{kind} (id TEXT PRIMARY KEY) WITHOUT ROWID")
            script += [f"INSERT INTO all_{kind} VALUES ({member!r})" for member in sorted(members)]
        script.append(f"INSERT INTO {QUERY} SELECT a.id, b.id, NULL FROM all_person a, all_person b")
        return ";\n".join([*script, "COMMIT", f"CREATE VARIABLE {QUERY}.truth BOOLEAN;"])

    def select(self, text: str) -> str:
        """The groundings that the evidence leaves open, and whether each holds."""
        sources, conditions, truths, facts = [], [], [], []
        columns: dict[str, str] = {}

        def matches(alias: str, arguments: list[str]) -> list[str]:
            values = [
                repr(a) if a[0].isupper() else columns.setdefault(a, f"{alias}.c{i}") for i, a in enumerate(arguments)
            ]
            return [f"{alias}.c{i} = {value}" for i, value in enumerate(values) if value != f"{alias}.c{i}"]

        for number, (negated, name, arguments) in enumerate(literals(text)):
            if name != QUERY and not negated:
                facts.append((name, arguments))
                continue
            sources.append(f"{name} t{number}")
            conditions += matches(f"t{number}", arguments)
            if name == QUERY:
                truths.append(f"{'NOT ' * negated}t{number}.truth")
        for name, arguments in facts:
            for kind, argument in zip(self.types[name], arguments, strict=True):
                if argument[0].islower() and argument not in columns:
                    sources.append(f"all_{kind} {argument}")
                    columns[argument] = f"{argument}.id"
        holds = [
            f"EXISTS (SELECT 1 FROM {name} f WHERE {' AND '.join(matches('f', arguments))})"
            for name, arguments in facts
        ]
        rows = f"FROM {', '.join(sources)} WHERE {' AND '.join(conditions) or 1}"
        if exists := re.match(r"EXIST (\w+)", text):
            others = ", ".join(column for name, column in columns.items() if name != exists[1])
            return f"SELECT max({' OR '.join(truths + holds)}) {rows} GROUP BY {others}"
        return f"SELECT {' OR '.join(truths)} {rows}" + "".join(f" AND NOT {fact}" for fact in holds)

    def model(self, using: str) -> str:
        names = [f"clause{number}" for number in range(len(self.clauses))]
        templates = (
            f"CREATE OR REPLACE TEMPLATE {name} WEIGHT {weight} USING {using} AS {self.select(text)};"
            for name, (weight, text) in zip(names, self.clauses, strict=True)
        )
        return "\n".join(templates) + f"CREATE OR REPLACE MODEL uw AS ({', '.join(names)});"


def run() -> dict[str, float]:
    program = Program(data("relational/uw-cse/tuffy"))
    figures: dict[str, float] = {"templates": len(program.clauses)}
    beliefs = f"SELECT p FROM belief_{QUERY}_truth WHERE label = 1 ORDER BY c0, c1;"
    with tempfile.TemporaryDirectory() as folder:
        database = Path(folder) / "uw.db"
        sql(database, program.tables() + program.model("gibbs (samples = 1000)"))
        _, reference = sql(database, f"INFER uw; {beliefs}")
        # By default mcsat slices only the tables that are nearly hard; the textbook algorithm slices them all.
        for name, options in (("usual", ""), ("all_sliced", ", near_hard = 0")):
            sql(database, program.model(f"mcsat (samples = {SAMPLES}{options})"))
            seconds = []
            for _ in range(REPEATS):
                before = uai_files.cpu_of_children()
                ((row,),) = sql(database, "INFER uw WITH (threads = 1);")
                seconds.append(uai_files.cpu_of_children() - before)
            (sampled,) = sql(database, beliefs)
            print(name, row)
            figures[f"{name}_command_cpu_s"] = min(seconds)
            figures[f"{name}_mean_error"] = fmean(abs(a["p"] - b["p"]) for a, b in zip(sampled, reference, strict=True))
    return figures | {"variables": row["variables"], "cliques": row["cliques"]}
