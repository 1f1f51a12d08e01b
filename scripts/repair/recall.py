"""Damages text that the model was not trained on, and counts the documents that come back whole."""

import argparse
import random
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import sentences
from damage import KINDS, Damage
from engine import DEFAULT_BINARY, changes, repair

# How many sentences a document has, and how many of them are damaged.
SHAPES = {"one sentence": (1, 1), "all of twenty": (20, 20), "one of twenty": (20, 1)}


def cases(
    texts: dict[str, list[str]], damage: Damage, shape: tuple[int, int], chance: random.Random
) -> Iterator[tuple[str, str]]:
    """Sound documents and their broken forms, without end."""
    languages, (length, damaged) = sorted(texts), shape
    while True:
        language = chance.choice(languages)
        lines = chance.choices(texts[language], k=length)
        start = chance.randint(0, length - damaged)
        part = "\n".join(lines[start : start + damaged])
        with suppress(UnicodeError, KeyError):
            if (broken := damage(chance, language, part)) != part:
                yield (
                    "\n".join(lines),
                    "\n".join([*lines[:start], broken, *lines[start + damaged :]]),
                )


def noticed(binary: Path, documents: Sequence[str]) -> float:
    """The share of the documents with a repair in which a default scan finds it."""
    with tempfile.TemporaryDirectory() as folder:
        for number, document in enumerate(documents):
            Path(folder, str(number)).write_text(document)
        files = {Path(str(n)): "text/plain; charset=utf-8" for n in range(len(documents))}
        changed = changes(binary, Path(folder), files)
    return sum(row[2] == "true" for row in changed) / max(1, len(changed))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, default=DEFAULT_BINARY)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cases", type=int, default=300, help="of each kind and shape")
    parser.add_argument("--misses", type=int, default=0, help="how many of each to print")
    arguments = parser.parse_args()
    texts = sentences.held_out()
    print("| Damage |", " | ".join(SHAPES), "| noticed |")
    for kind, damage in KINDS.items():
        cells: list[float] = []
        every: list[str] = []
        for shape in SHAPES.values():
            made = cases(texts, damage, shape, random.Random(arguments.seed))
            sound, broken = zip(*(next(made) for _ in range(arguments.cases)), strict=True)
            results = zip(sound, repair(arguments.binary, broken), strict=True)
            misses = [result for result in results if result[0] != result[1]]
            cells.append(1 - len(misses) / len(sound))
            every += broken
            for wanted, found in misses[: arguments.misses]:
                words = zip(wanted.split(), found.split(), strict=False)
                print("   ", [pair for pair in words if pair[0] != pair[1]][:3])
        cells.append(noticed(arguments.binary, every))
        print(f"| {kind} |", " | ".join(f"{cell:.1%}" for cell in cells), "|")


if __name__ == "__main__":
    main()
