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


def changes(binary: Path, folder: Path, files: dict[Path, str]) -> list[list[str]]:
    """The example's row for each file that changes. `files` has their Content-Types."""
    listing = "".join(f"{path}\t{content_type}\n" for path, content_type in files.items())
    command, source = [str(binary.resolve()), "files"], listing.encode(errors="surrogateescape")
    done = subprocess.run(command, input=source, stdout=subprocess.PIPE, cwd=folder, check=True)
    return [line.split("\t") for line in done.stdout.decode().split("\n")[:-1]]
