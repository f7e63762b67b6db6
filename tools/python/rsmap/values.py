"""Python's values as SQL's."""

import datetime
import os
import sys
from typing import Any

from rsmap.errors import ProgrammingError


def adapt(value: Any) -> object:
    """What to store for anything but None, int, float, str and bytes."""
    numpy, pandas = sys.modules.get("numpy"), sys.modules.get("pandas")
    if pandas and (value is pandas.NA or value is pandas.NaT):
        return None
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ")
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, bytearray | memoryview):
        return bytes(value)
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if numpy and isinstance(value, numpy.ndarray | numpy.generic):
        kind = value.dtype.kind
        if value.ndim == 1 and kind in "biuf":
            return value.astype(numpy.float32).tobytes()
        if value.ndim == 0 and kind == "M":
            return value.astype("datetime64[us]").item()
        if value.ndim == 0 and kind in "biufUS":
            return float(value) if kind == "f" else value.item()
    raise ProgrammingError(f"SQL has no value for a {type(value).__name__}: {value!r:.60}")


Date = datetime.date
Time = datetime.time
Timestamp = datetime.datetime
Binary = bytes
DateFromTicks = datetime.date.fromtimestamp
TimestampFromTicks = datetime.datetime.fromtimestamp


def TimeFromTicks(ticks: float) -> datetime.time:
    return TimestampFromTicks(ticks).time()


# In SQLite a value has a type and a column has none, so no cursor's description holds these.
STRING, BINARY, NUMBER, DATETIME, ROWID = "STRING", "BINARY", "NUMBER", "DATETIME", "ROWID"
