"""Reads Parquet in a process of its own: one damaged length can abort the native reader."""

import subprocess
import sys
from pathlib import Path

import polars as pl

from numeric.tables import limits
from theory.errors import InputError

# Writes the table's shape on one line, and then the table if it is within the limits.
_READER = """
import sys, polars as pl
scan, out = pl.scan_parquet(sys.stdin.buffer.read()), sys.stdout.buffer
rows, columns = scan.select(pl.len()).collect().item(), len(scan.collect_schema())
out.write(b"%d %d\\n" % (rows, columns))
if columns <= int(sys.argv[1]) and rows * columns <= int(sys.argv[2]):
    out.write(scan.collect().write_ipc(None).getbuffer())
"""


def read_parquet(path: Path, content: bytes) -> pl.DataFrame:
    command = [
        sys.executable,
        "-P",
        "-c",
        _READER,
        str(limits.MOST_COLUMNS),
        str(limits.MOST_CELLS),
    ]
    reader = subprocess.run(command, input=content, capture_output=True, check=False)
    if reader.returncode:
        # What a crash prints may quote the damaged bytes, and is not the user's text.
        lines = reader.stderr.decode(errors="replace").splitlines()
        complaints = [line for line in lines if line[:1].strip()]
        reason = next(
            (line.partition(": ")[2] for line in complaints if "Error: " in line),
            "it could not be unpacked",
        )
        raise InputError(
            f"{path} is a damaged Parquet file, or too large for memory: {reason[:200]}"
        )
    shape, _, table = reader.stdout.partition(b"\n")
    limits.require_shape(str(path), *map(int, shape.split()))
    return pl.read_ipc(table)
