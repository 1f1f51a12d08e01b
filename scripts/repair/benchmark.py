"""Times the repair beside ftfy, on one core and on the same held-out sentences."""

import argparse
import random
import resource
import statistics
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path

import ftfy
import sentences
from damage import KINDS
from engine import DEFAULT_BINARY, run
from recall import cases

TIMED = ["UTF-8 as windows-1252", "UTF-8 as another code page", "legacy as windows-1252"]
SENTENCES = 4000
REPEATS = 8
ROUNDS = 3


def own_seconds(binary: Path, documents: list[str]) -> float:
    """CPU time, less that of starting and of a first pass, which builds the tables."""
    marks = [sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])]
    for times in (1, 1 + REPEATS):
        run(binary, documents, str(times))
        marks.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]))
    return float(marks[2] - 2 * marks[1] + marks[0]) / REPEATS


def seconds(fix: Callable[[str], str], documents: list[str]) -> float:
    start = time.process_time()
    for document in documents:
        fix(document)
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, default=DEFAULT_BINARY)
    binary = parser.parse_args().binary
    texts = sentences.held_out()
    print("| Text | Sentences | MB/s | `fix_text` | Times | `fix_encoding` | Times |")
    print("|---|---|---|---|---|---|---|")
    for lines in (50, 1):
        made = {
            kind: list(
                islice(
                    cases(texts, KINDS[kind], (lines, lines), random.Random(0)), SENTENCES // lines
                )
            )
            for kind in TIMED
        }
        workloads = {"sound": [sound for sound, _ in made[TIMED[0]]]}
        workloads |= {kind: [broken for _, broken in pairs] for kind, pairs in made.items()}
        for name, documents in workloads.items():
            megabytes = sum(len(document.encode()) for document in documents) / 1e6
            # Rounds are interleaved, so that a busy spell slows every job alike.
            fixes = (ftfy.fix_text, ftfy.fix_encoding)
            rounds = [
                [own_seconds(binary, documents), *(seconds(fix, documents) for fix in fixes)]
                for _ in range(ROUNDS)
            ]
            own, *others = (statistics.median(times) for times in zip(*rounds, strict=True))
            cells = [name, str(lines), f"{megabytes / own:.1f}"]
            for other in others:
                cells += [f"{megabytes / other:.1f}", f"{other / own:.1f}"]
            print("|", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
