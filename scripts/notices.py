"""Prints what a binary copy of warcset owes to others: its data's sources, and its crates' notices.

Usage: python3 scripts/notices.py > THIRD-PARTY-NOTICES.txt
"""

import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
NOTICE = re.compile(r"(un)?licen[cs]e|notice|copying|copyright", re.IGNORECASE)
RULE = "\n" + "=" * 100 + "\n"


def run(command: str) -> str:
    done = subprocess.run(command.split(), cwd=ROOT, check=True, text=True, stdout=subprocess.PIPE)
    return done.stdout


def notices(folder: Path) -> list[str]:
    """At any depth, as a crate may hold a C library's source."""
    paths = (path for path in sorted(folder.rglob("*")) if NOTICE.match(path.name))
    files = (path for path in paths if path.is_file() and path.suffix != ".rs")
    return [path.read_text("utf-8", "replace").strip() for path in files]


def main() -> None:
    tree = run("cargo tree --locked --workspace --edges normal,no-proc-macro --prefix none")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    host = run("rustc --print host-tuple")
    metadata = json.loads(
        run(f"cargo metadata --locked --format-version 1 --filter-platform {host}")
    )
    crates, holders = [], defaultdict(list)
    for package in metadata["packages"]:
        name, version = package["name"], package["version"]
        if package["source"] and (name, f"v{version}") in linked:
            authors = ", ".join(package["authors"]) or "its authors"
            crates.append(f"{name} {version}, by {authors}: {package['license']}")
            for text in dict.fromkeys(notices(Path(package["manifest_path"]).parent)):
                holders[text].append(f"{name} {version}")
    sections = [
        (ROOT / "docs/third-party.md").read_text("utf-8"),
        "warcset links Rust's standard library (MIT OR Apache-2.0) and these crates.\n\n"
        + "\n".join(crates),
        *(f"From {', '.join(names)}:\n\n{text}" for text, names in holders.items()),
    ]
    sys.stdout.buffer.write((RULE.join(sections) + "\n").encode())


if __name__ == "__main__":
    main()
