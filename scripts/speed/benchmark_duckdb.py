"""Time a count by charset in the DuckDB extension, beside a scan of the same archives.

Usage: benchmark_duckdb.py WARCSET EXTENSION INPUT. Build both with one profile.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable

import duckdb

ROUNDS = 5


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main(warcset: str, extension: str, archives: str) -> None:
    def scan() -> None:
        with tempfile.TemporaryDirectory() as folder:
            command = [warcset, "scan", archives, "-o", folder]
            subprocess.run(command, check=True, capture_output=True)

    database = duckdb.connect(config={"allow_unsigned_extensions": True})
    database.load_extension(extension)

    def count() -> None:
        query = "SELECT charset, count(*) FROM read_warcset(?) GROUP BY charset"
        database.execute(query, [archives]).fetchall()

    rounds = [(seconds(scan), seconds(count)) for _ in range(ROUNDS)]
    scanned, counted = map(min, zip(*rounds, strict=True))
    print(f"scan {scanned:.2f} s, count {counted:.2f} s: {counted / scanned:.2f} times")


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
