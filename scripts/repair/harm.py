"""Counts the lines of sound text that the repair changes, and fails at 1 in 100,000."""

import argparse
import sys
import zlib
from pathlib import Path

import corpus
from engine import DEFAULT_BINARY, grouped, repair

# Packages have mojibake of their own. These are the CRC-32s of such lines, model-labelled.
BROKEN = Path(__file__).with_name("broken-lines.txt")
MOST_CHANGED = 1e-5


def checksum(line: str) -> str:
    return f"{zlib.crc32(line.encode()):08x}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, default=DEFAULT_BINARY)
    parser.add_argument("--lines", type=int, default=1, help="lines in each document")
    parser.add_argument("--part", default="0/1", help="K/N: only that Nth of the documents")
    arguments = parser.parse_args()
    part, parts = map(int, arguments.part.split("/"))
    broken = set(BROKEN.read_text().split())

    total = harmed = 0
    for source, rows in corpus.load().items():
        documents = grouped([line for _, line in rows], arguments.lines)[part::parts]
        before = "\n".join(documents).split("\n")
        after = "\n".join(repair(arguments.binary, documents)).split("\n")
        changed = [pair for pair in zip(before, after, strict=True) if pair[0] != pair[1]]
        wrong = [pair for pair in changed if checksum(pair[0]) not in broken]
        for old, new in wrong:
            print(checksum(old), source, old, new, sep="\t")
        size = sum(len(document.encode()) + 1 for document in documents) / 1e6
        counts = f"{len(before):,} lines, {len(wrong)} harmed, {len(changed) - len(wrong)} repaired"
        print(f"{source}: {size:.1f} MB, {counts}", file=sys.stderr)
        total, harmed = total + len(before), harmed + len(wrong)
    print(f"{harmed} of {total:,} lines: {harmed / total * 1e5:.2f} in 100,000", file=sys.stderr)
    return int(harmed >= MOST_CHANGED * total)


if __name__ == "__main__":
    sys.exit(main())
