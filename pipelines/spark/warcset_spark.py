"""Runs `warcset scan` over a list of inputs on a Spark cluster.

Spark schedules and retries. A scan commits each input on its own and skips those that are done,
so a task that runs twice, and a second submit, add no rows.

Example:
  spark-submit warcset_spark.py --inputs-from warc.paths.gz -o s3://bucket/out \\
    -- --base https://data.commoncrawl.org
"""

import argparse
import gzip
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pyspark import SparkConf, SparkContext, SparkFiles, TaskContext

FAILURE, USAGE, BAD_INPUT = 1, 2, 3
COUNTS = ("complete", "damaged", "failed", "skipped", "captures")


@dataclass(frozen=True)
class Scan:
    """One task's work. Credentials come from the executor's own environment."""

    binary: str
    flags: list[str]

    def __call__(self, entries: list[str]) -> dict[str, Any]:
        task = TaskContext.get()
        threads = task.cpus() if task else 1
        done = subprocess.run(
            [SparkFiles.get(self.binary), "scan", f"--threads={threads}", *self.flags],
            input="\n".join(entries),
            capture_output=True,
            encoding="utf-8",
        )
        # Another try would not mend a damaged input, and the scan has retried a failed one.
        if done.returncode not in (0, BAD_INPUT):
            raise RuntimeError(f"warcset exited with {done.returncode}: {done.stderr[-2000:]}")
        summary: dict[str, Any] = json.loads(done.stdout)
        return summary


def read_list(path: Path) -> list[str]:
    """Each line once. Quotes and empty cells are left for warcset to tidy."""
    data = path.read_bytes()
    if data.startswith(b"\x1f\x8b"):
        data = gzip.decompress(data)
    text = data.decode("utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig")
    lines = (line.strip() for line in text.replace("\r", "\n").split("\n"))
    return list(dict.fromkeys(line for line in lines if line and not line.startswith("#")))


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--inputs-from", type=Path, required=True, metavar="LIST", help="a file on the driver")
    add("-o", "--output", required=True, metavar="OUT", help="s3://, or a folder that all share")
    add("--binary", default="warcset", help="the program to ship [default: warcset on PATH]")
    add("--batch", type=int, default=32, metavar="N", help="most inputs in a task [default: 32]")
    add("flags", nargs="*", metavar="-- FLAG", help="flags for warcset scan")
    arguments = parser.parse_args()
    if arguments.batch < 1:
        parser.error("--batch must be at least 1")
    for flag in arguments.flags:
        if flag.split("=")[0] in ("--dry-run", "--config", "--threads") or flag.startswith("-j"):
            parser.error(f"{flag} cannot be passed on to the tasks")
    arguments.binary = shutil.which(arguments.binary) or parser.error(
        f"{arguments.binary}: no such program; name it with --binary"
    )
    try:
        arguments.entries = read_list(arguments.inputs_from)
    except (OSError, EOFError, UnicodeError) as error:
        parser.error(f"{arguments.inputs_from}: {error}")
    # Executors have working directories of their own.
    if "://" not in arguments.output:
        arguments.output = os.path.abspath(arguments.output)
    return arguments


def report(summaries: list[dict[str, Any]]) -> int:
    totals: Counter[str] = Counter()
    for summary in summaries:
        totals.update({name: summary[name] for name in COUNTS})
        for outcome in summary["troubled"]:
            line = "{status}: {warc_filename}: {message}".format(**outcome)
            print("".join(c if c.isprintable() else "?" for c in line), file=sys.stderr)
    print(json.dumps({name: totals[name] for name in COUNTS}))
    return BAD_INPUT if totals["failed"] else 0


def main() -> int:
    arguments = parse_arguments()
    flags = ["--json", "--inputs-from=-", f"--output={arguments.output}", *arguments.flags]
    # A scan of nothing finds bad flags and an output that cannot be written, before any task does.
    trial = subprocess.run([arguments.binary, "scan", *flags], input=b"", stdout=subprocess.DEVNULL)
    if trial.returncode != 0:
        return USAGE if trial.returncode == USAGE else FAILURE
    entries = arguments.entries
    conf = SparkConf().setIfMissing("spark.app.name", "warcset")
    with tempfile.TemporaryDirectory() as folder, SparkContext(conf=conf) as spark:
        # Spark reads the path as a URI, which a plain name survives.
        spark.addFile(shutil.copy(arguments.binary, os.path.join(folder, "warcset")))
        size = max(1, min(arguments.batch, len(entries) // spark.defaultParallelism))
        batches = [entries[at : at + size] for at in range(0, len(entries), size)]
        tasks = spark.parallelize(batches, max(1, len(batches)))
        summaries = tasks.map(Scan("warcset", flags)).collect()
    return report(summaries)


if __name__ == "__main__":
    sys.exit(main())
