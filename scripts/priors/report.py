"""Print the tables of docs/accuracy.md for the pages that nothing is tuned on.

Run it through `fit-priors --report`. It lists no misses, lest they be tuned on after all.
"""

import sys
from itertools import pairwise
from pathlib import Path

from pages import Page, pages
from weighings import Answer, ask
from write_archives import PAGES

LABELS = ["no label", "true label", "false label"]
BANDS = [0, 0.5, 0.8, 0.95, 0.99, 0.999, 1]


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |")


def share(answers: list[Answer]) -> str:
    right = sum(answer.is_right for answer in answers)
    return f"{100 * right / len(answers):.1f}% of {len(answers):,}" if answers else ""


def report(results: list[tuple[Page, Answer]]) -> None:
    row("Pages", *(label.capitalize() for label in LABELS))
    row(*["---"] * 4)
    kinds = sorted({page.kind for page, _ in results})
    damages = sorted({page.damage for page, _ in results} - {"none"})
    for group in ["all", *kinds, *damages]:
        chosen = [it for it in results if group in ("all", it[0].kind, it[0].damage)]
        row(group, *(share([it[1] for it in chosen if it[0].label == label]) for label in LABELS))
    print()
    row("Confidence", "Mean confidence", "Right")
    row(*["---"] * 3)
    for low, high in pairwise(BANDS):
        band = [it for _, it in results if low <= min(it.confidence, 0.9999) < high]
        mean = sum(answer.confidence for answer in band) / max(1, len(band))
        row(f"{low} to {high}", f"{100 * mean:.2f}%", share(band))


if __name__ == "__main__":
    held_out = list(pages(Path(sys.argv[1]), "report", PAGES))
    report(list(zip(held_out, ask(held_out), strict=True)))
