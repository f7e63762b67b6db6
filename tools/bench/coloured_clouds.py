"""Reads the binary PCD files of mosd and multiview_objects, whose fields are all four bytes wide."""

import struct
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray


def unpacked(packed: bytes) -> bytearray:
    """LZF: runs of literal bytes, and copies of earlier output."""
    output, at = bytearray(), 0
    while at < len(packed):
        length, high = divmod(packed[at], 32)
        at += 1
        if length == 0:
            output += packed[at : at + high + 1]
            at += high + 1
            continue
        if length == 7:
            length += packed[at]
            at += 1
        start = len(output) - (high << 8 | packed[at]) - 1
        at += 1
        source = output[start : start + length + 2]
        output += (source * (1 + (length + 2) // len(source)))[: length + 2]
    return output


def read_pcd(path: Path) -> dict[str, NDArray[Any]]:
    """Each field's values, and `bgr` for the colours."""
    head, _, rest = path.read_bytes().partition(b"\nDATA ")
    encoding, _, body = rest.partition(b"\n")
    header = {words[0]: words[1:] for words in map(str.split, head.decode().splitlines())}
    names = header["FIELDS"]
    if encoding == b"binary":
        columns = np.frombuffer(body, np.uint32, len(names) * int(header["POINTS"][0])).reshape(-1, len(names)).T
    else:
        (size,) = struct.unpack_from("<I", body)
        columns = np.frombuffer(unpacked(body[8 : 8 + size]), np.uint32).reshape(len(names), -1)
    fields = {
        name: column.copy().view(np.float32 if kind == "F" else np.uint32)
        for name, kind, column in zip(names, header["TYPE"], columns, strict=True)
    }
    return {**fields, "bgr": fields[names[-1]].view(np.uint8).reshape(-1, 4)[:, :3]}
