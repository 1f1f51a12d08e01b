"""Runs `warcset scan` over a list of inputs on a Spark cluster, and then `warcset merge`.

Spark schedules and retries. A scan commits each input on its own and skips those that are done,
as a merge does with each shard, so a task that runs twice, and a second submit, add no rows.

Example:
  spark-submit warcset_spark.py --inputs-from warc.paths.gz -o s3://bucket/out \\
    --merge s3://bucket/merged --shards 16 -- --base https://data.commoncrawl.org
"""

import argparse
import ctypes
import gzip
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import uuid
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pyspark import SparkConf, SparkContext, SparkFiles, TaskContext

Summary = dict[str, Any]

FAILURE, USAGE, BAD_INPUT = 1, 2, 3
SCAN_COUNTS = ("complete", "damaged", "failed", "skipped", "captures")
MERGE_COUNTS = ("up_to_date", "captures", "read_again", "changed", "unreachable_rows")
# The flags of a scan that a merge needs too, to reach the same archives.
SHARED_OPTIONS = ("--base", "--headers-from", "--retries", "--timeout")
SHARED_SWITCHES = ("--no-sign-request", "--instance-metadata", "--force")
# A CDX legend, JSON, or a key and a timestamp.
INDEX_START = re.compile(rb"\A\W*CDX\b|^[!{]|^\S+ [\d:.TZ-]{10,} (\{|(\S+ ){4})", re.MULTILINE)
# Two cells, in a line that has no URL or file name.
TABLE_HEADER = re.compile(r"^[^/.]*\w[^/.]*[\t,;|][^/.]*\w[^/.]*$")
MOST_TITLES = 100
PR_SET_PDEATHSIG = 1


def run(command: list[str], lines: list[str]) -> Summary:
    """Runs warcset so that it ends with this process, which Spark ends by SIGKILL alone."""
    prctl = ctypes.CDLL(None).prctl if sys.platform == "linux" else None
    parent = os.getpid()

    def die_with_parent() -> None:
        if prctl:
            prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
        if os.getppid() != parent:
            os._exit(FAILURE)

    done = subprocess.run(
        command,
        input="\n".join(lines),
        capture_output=True,
        encoding="utf-8",
        preexec_fn=die_with_parent,
    )
    # Another try would not mend a damaged input, and warcset has retried a failed one.
    if done.returncode not in (0, BAD_INPUT):
        raise RuntimeError(f"warcset exited with {done.returncode}: {done.stderr[-2000:]}")
    summary: Summary = json.loads(done.stdout)
    return summary


@dataclass(frozen=True)
class Command:
    """What a task runs. Credentials come from the executor's own environment."""

    # The names of shipped files.
    binary: str
    overrides: str | None
    words: list[str]

    def run(self, flags: list[str], lines: list[str]) -> Summary:
        task = TaskContext.get()
        flags = [*flags, "--json", f"--threads={task.cpus() if task else 1}"]
        if self.overrides:
            flags.append(f"--overrides={SparkFiles.get(self.overrides)}")
        return run([SparkFiles.get(self.binary), *self.words, *flags], lines)


def read_list(path: Path) -> list[str] | None:
    """Each line once, or None for an index or a table, whose rows need its header."""
    with path.open("rb") as file, gzip.open(file) as unzipped:
        source = unzipped if file.peek(2).startswith(b"\x1f\x8b") else file
        data = source.read(1 << 16)
        if INDEX_START.search(data):
            return None
        data += source.read()
    text = data.decode("utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig")
    lines = (line.strip() for line in text.replace("\r", "\n").split("\n"))
    entries = list(dict.fromkeys(line for line in lines if line and not line.startswith("#")))
    return None if any(TABLE_HEADER.search(line) for line in entries[:MOST_TITLES]) else entries


def absolute(location: str) -> str:
    """Executors have working directories of their own."""
    return location if "://" in location else os.path.abspath(location)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--inputs-from", type=Path, required=True, metavar="LIST", help="a file on the driver")
    add("-o", "--output", type=absolute, required=True, metavar="OUT", help="s3://, or shared")
    add("--merge", type=absolute, metavar="DIR", help="after the scan, merge OUT into DIR")
    add("--shards", type=int, metavar="N", help="the tasks of that merge [default: 1]")
    add("--summary", type=Path, metavar="FILE", help="also write the counts to this file")
    add("--binary", default="warcset", help="the program to ship [default: warcset on PATH]")
    add("--batch", type=int, default=32, metavar="N", help="most inputs in a task [default: 32]")
    add("flags", nargs="*", metavar="-- FLAG", help="flags for warcset scan, such as --text")
    arguments = parser.parse_args()
    if arguments.batch < 1 or (arguments.shards is not None and arguments.shards < 1):
        parser.error("--batch and --shards must be at least 1")
    if arguments.shards and not arguments.merge:
        parser.error("--shards needs --merge")
    if arguments.summary and not arguments.summary.parent.is_dir():
        parser.error(f"{arguments.summary.parent}: no such folder")
    for flag in arguments.flags:
        if flag.split("=")[0] in ("--dry-run", "--config", "--threads") or flag.startswith("-j"):
            parser.error(f"{flag} cannot be passed on to the tasks")
    arguments.binary = shutil.which(arguments.binary) or parser.error(
        f"{arguments.binary}: no such program; name it with --binary"
    )
    arguments.overrides, arguments.shared, arguments.flags = split_flags(arguments.flags)
    dropping = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    dropping.add_argument("--drop", action="append", default=[])
    known, arguments.flags = dropping.parse_known_args(arguments.flags)
    arguments.merge_flags = [f"--drop={value}" for value in known.drop]
    if arguments.merge_flags and not arguments.merge:
        parser.error("--drop needs --merge")
    return arguments


def split_flags(flags: list[str]) -> tuple[str | None, list[str], list[str]]:
    """The overrides file, the flags for both commands, and those for the scan alone."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    for name in (*SHARED_OPTIONS, "--overrides"):
        parser.add_argument(name, dest=name)
    for name in SHARED_SWITCHES:
        parser.add_argument(name, dest=name, nargs="?", const="true")
    known, rest = parser.parse_known_args(flags)
    given = {name: value for name, value in vars(known).items() if value is not None}
    # `none` is no file: it turns off the rules that a folder remembers.
    overrides = None if given.get("--overrides") == "none" else given.pop("--overrides", None)
    return overrides, [f"{name}={value}" for name, value in given.items()], rest


def check(arguments: argparse.Namespace, folder: str) -> list[str]:
    """Gives the entries. Bad flags, a bad line and an unwritable output end the job here."""
    scan = [arguments.binary, "scan", "--json", *arguments.shared, *arguments.flags]
    rules = [f"--overrides={arguments.overrides}"] if arguments.overrides else []
    # Against an empty output, so that no finished input is asked about.
    dry_run = ["--dry-run", f"--inputs-from={arguments.inputs_from}", f"--output={folder}/none"]
    plan = json.loads(subprocess.check_output([*scan, *rules, *dry_run]))
    # An output remembers its rules, so it must not be given those that are the merge's.
    scan += [] if arguments.merge else rules
    subprocess.check_output([*scan, "--inputs-from=-", f"--output={arguments.output}"], input=b"")
    # A list's own lines keep the signatures that names leave out.
    entries = read_list(arguments.inputs_from)
    return [task["warc_filename"] for task in plan["would_scan"]] if entries is None else entries


def ship(spark: SparkContext, path: str, folder: str) -> str:
    """Spark reads a path as a URI, and refuses a second file of a name that --files has sent."""
    name = f"warcset-{uuid.uuid4().hex}"
    spark.addFile(shutil.copy(path, os.path.join(folder, name)))
    return name


def warn(line: str) -> None:
    print("".join(c if c.isprintable() else "?" for c in line), file=sys.stderr)


def add_up(summaries: list[Summary], counts: tuple[str, ...], outcomes: str) -> Summary:
    """The sums, and each of the `outcomes` once, which are also printed."""
    by_name = {own["warc_filename"]: own for summary in summaries for own in summary[outcomes]}
    for outcome in by_name.values():
        warn("{status}: {warc_filename}: {message}".format(**outcome))
    totals: Summary = {name: sum(summary[name] for summary in summaries) for name in counts}
    return totals | {outcomes: list(by_name.values())}


def scan(spark: SparkContext, command: Command, entries: list[str], batch: int) -> Summary:
    size = max(1, min(batch, len(entries) // spark.defaultParallelism))
    batches = [entries[at : at + size] for at in range(0, len(entries), size)]
    tasks = spark.parallelize(batches, max(1, len(batches)))
    summaries = tasks.map(lambda lines: command.run(["--inputs-from=-"], lines)).collect()
    return add_up(summaries, SCAN_COUNTS, "troubled")


def merge(spark: SparkContext, command: Command, shards: int) -> Summary:
    tasks = spark.parallelize(range(shards), shards)
    summaries = tasks.map(lambda shard: command.run([f"--shard={shard}/{shards}"], [])).collect()
    unmatched = [set(summary["unmatched_overrides"]) for summary in summaries]
    for message in sorted(set.intersection(*unmatched)):
        warn(message)
    return add_up(summaries, MERGE_COUNTS, "unreachable")


def main() -> int:
    arguments = parse_arguments()
    conf = SparkConf().setIfMissing("spark.app.name", "warcset")
    with tempfile.TemporaryDirectory() as folder:
        try:
            entries = check(arguments, folder)
        except subprocess.CalledProcessError as error:
            return USAGE if error.returncode == USAGE else FAILURE
        with SparkContext(conf=conf) as spark:
            binary = ship(spark, arguments.binary, folder)
            overrides = arguments.overrides and ship(spark, arguments.overrides, folder)
            words = ["scan", f"--output={arguments.output}", *arguments.shared, *arguments.flags]
            # To a scan they are a setting, so each edit would redo every input.
            command = Command(binary, None if arguments.merge else overrides, words)
            totals = scan(spark, command, entries, arguments.batch)
            if arguments.merge:
                words = ["merge", arguments.output, f"--output={arguments.merge}"]
                command = Command(
                    binary, overrides, [*words, *arguments.shared, *arguments.merge_flags]
                )
                totals["merge"] = merge(spark, command, arguments.shards or 1)
    print(json.dumps(totals))
    if arguments.summary:
        arguments.summary.write_text(json.dumps(totals) + "\n")
    unreachable = totals.get("merge", {}).get("unreachable_rows")
    return BAD_INPUT if totals["damaged"] or totals["failed"] or unreachable else 0


if __name__ == "__main__":
    sys.exit(main())
