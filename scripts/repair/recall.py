"""Damages text that the model was not trained on, and counts the exact repairs."""

import argparse
import random
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import corpus
from damage import KINDS, Damage
from engine import DEFAULT_BINARY, repair


def cases(
    texts: dict[str, list[str]], damage: Damage, lines: int, chance: random.Random
) -> Iterator[tuple[str, str]]:
    """Sound documents and their broken forms, without end."""
    languages = sorted(texts)
    while True:
        language = chance.choice(languages)
        text = "\n".join(chance.sample(texts[language], min(lines, len(texts[language]))))
        with suppress(UnicodeError, KeyError):
            if (broken := damage(chance, language, text)) != text:
                yield text, broken


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, default=DEFAULT_BINARY)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cases", type=int, default=1000, help="of each kind")
    parser.add_argument("--lines", type=int, default=1, help="sentences in each case")
    parser.add_argument("--misses", type=int, default=0, help="how many of each kind to print")
    arguments = parser.parse_args()
    texts = corpus.held_out()
    for kind, damage in KINDS.items():
        made = cases(texts, damage, arguments.lines, random.Random(arguments.seed))
        sound, broken = zip(*(next(made) for _ in range(arguments.cases)), strict=True)
        results = zip(sound, broken, repair(arguments.binary, broken), strict=True)
        misses = [result for result in results if result[0] != result[2]]
        left = sum(miss[1] == miss[2] for miss in misses) / len(sound)
        print(f"{kind}: {1 - len(misses) / len(sound):.1%} exact, {left:.1%} left as they were")
        for miss in misses[: arguments.misses]:
            print(*(f"    {text!r}" for text in miss), sep="\n", end="\n\n")


if __name__ == "__main__":
    main()
