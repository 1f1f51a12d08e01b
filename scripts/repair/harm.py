"""Repairs real files, and lists those that change. Fails if one sound file in 50,000 does."""

import argparse
import sys
from pathlib import Path

import documents
from engine import DEFAULT_BINARY, changes

# Packages have mojibake of their own. These files were read, and are better for their repair.
BROKEN = Path(__file__).with_name("broken-files.txt")
MOST_HARMED = 1 / 50_000
TYPES = {
    "text/html": ".html .htm .xhtml",
    "application/xml": ".xml .page .xsl .svg .docbook .xlf .kvtml .gnucash-xea",
    "application/json": ".json",
    "text/css": ".css",
    "text/javascript": ".js",
    "text/csv": ".csv",
}


def content_type(path: Path) -> str:
    """As a server would give it, with no charset."""
    named = (kind for kind, ends in TYPES.items() if set(path.suffixes) & set(ends.split()))
    return next(named, "text/plain")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, default=DEFAULT_BINARY)
    parser.add_argument("--set", choices=documents.SETS, default="open")
    arguments = parser.parse_args()
    folder = documents.fetch(arguments.set)
    files = sorted(path.relative_to(folder) for path in folder.glob("*/*"))
    changed = changes(arguments.binary, folder, {path: content_type(path) for path in files})
    broken = set(BROKEN.read_text().splitlines()[1:])
    for row in changed:
        print("better" if row[0] in broken else "HARMED", *row, sep="\t")
    harmed = sum(row[0] not in broken for row in changed)
    noticed = sum(row[0] in broken and row[2] == "true" for row in changed)
    better = f"{len(changed) - harmed} better, of which a default scan notices {noticed}"
    print(f"{len(files):,} files: {harmed} harmed, {better}", file=sys.stderr)
    return int(harmed >= MOST_HARMED * len(files))


if __name__ == "__main__":
    sys.exit(main())
