"""Time warcset on any gzipped WARC, beside libdeflate alone and the usual Python job.

Run it through scripts/speed/benchmark. Each figure is the best of several rounds.
"""

import argparse
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import deflate
import pyarrow as pa
import pyarrow.parquet as pq
from fastwarc.warc import ArchiveIterator, WarcRecordType
from resiliparse.parse.encoding import detect_encoding


class Timing(NamedTuple):
    cpu: float
    wall: float


def cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def timed(job: Callable[[], object]) -> Timing:
    cpu, wall = cpu_seconds(), time.perf_counter()
    job()
    return Timing(cpu_seconds() - cpu, time.perf_counter() - wall)


def gzip_members(archive: Path) -> list[bytes]:
    data = archive.read_bytes()
    offsets = {record.stream_pos for record in ArchiveIterator(str(archive), parse_http=False)}
    return [data[start:end] for start, end in pairwise([*sorted(offsets), len(data)])]


def python_job(archive: Path, output: Path) -> None:
    """The header's charset, else Resiliparse's meta lookup and detector, into Parquet."""
    table: dict[str, list[object]] = {"url": [], "offset": [], "charset": [], "bytes": []}
    for record in ArchiveIterator(str(archive), record_types=WarcRecordType.response):
        body = record.reader.read()
        table["url"].append(record.headers.get("WARC-Target-URI"))
        table["offset"].append(record.stream_pos)
        table["charset"].append(record.http_charset or detect_encoding(body, from_html_meta=True))
        table["bytes"].append(len(body))
    pq.write_table(pa.table(table), output, compression="zstd")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path, help="a WARC with one gzip member for each record")
    parser.add_argument("--binary", default="target/release/warcset")
    parser.add_argument("--threads", type=int, default=2, help="for the parallel row")
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    pa.set_cpu_count(1)
    members = gzip_members(args.archive)

    def inflate() -> int:
        return sum(len(deflate.gzip_decompress(member)) for member in members)

    with tempfile.TemporaryDirectory() as scratch:

        def scan(threads: int) -> None:
            command = [args.binary, "scan", args.archive, "-o", scratch, "--force", f"-j{threads}"]
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)

        jobs: dict[str, Callable[[], object]] = {
            "libdeflate alone": inflate,
            "Python job": lambda: python_job(args.archive, Path(scratch) / "python.parquet"),
            "warcset, 1 thread": lambda: scan(1),
            f"warcset, {args.threads} threads": lambda: scan(args.threads),
        }
        # Rounds are interleaved, so that a busy spell slows every job alike.
        rounds = [[timed(job) for job in jobs.values()] for _ in range(args.rounds)]

    megabytes = inflate() / 1e6
    floor = min(timings[0].cpu for timings in rounds)
    print(f"{megabytes:.0f} MB uncompressed\n{'':22}MB/CPU s  MB/wall s  of libdeflate")
    for name, timings in zip(jobs, zip(*rounds, strict=True), strict=True):
        cpu, wall = min(t.cpu for t in timings), min(t.wall for t in timings)
        print(f"{name:22}{megabytes / cpu:8.0f}{megabytes / wall:11.0f}{floor / cpu:15.2f}")


if __name__ == "__main__":
    main()
