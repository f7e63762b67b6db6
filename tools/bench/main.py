"""Runs the benchmark module named on the command line, and prints its figures as one JSON line."""

import importlib
import json
import sys

from common import BenchmarkError

if __name__ == "__main__":
    try:
        figures = importlib.import_module(sys.argv[1]).run()
    except BenchmarkError as error:
        sys.exit(f"error: {error}")
    # NumPy's scalars and arrays are the only figures that json does not know.
    print(json.dumps(figures, default=lambda value: value.tolist()))
