"""Runs the charset crate's `repair` example."""

import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path

DEFAULT_BINARY = Path(__file__).parents[2] / "target/release/examples/repair"


def run(binary: Path, documents: Iterable[str], *options: str) -> str:
    source = "\0".join(documents).encode()
    done = subprocess.run([binary, *options], input=source, stdout=subprocess.PIPE, check=True)
    return done.stdout.decode()


def repair(binary: Path, documents: Sequence[str]) -> list[str]:
    return run(binary, documents).split("\0")[: len(documents)]


def grouped(lines: Sequence[str], size: int) -> list[str]:
    """Documents of `size` lines."""
    return ["\n".join(lines[start : start + size]) for start in range(0, len(lines), size)]
