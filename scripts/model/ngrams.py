"""Character trigrams within words, smoothed by absolute discounting.

`words` must cut and fold text as the charset crate's `model/token.rs` does.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

DATA = Path(__file__).parents[2] / "crates/warcset-charset/data"
# These three were set by judgement, and checked on held-out pages.
# What each seen n-gram gives up to the unseen ones, in counts.
DISCOUNT = 0.85
# A page's words are counted once each, so common words must weigh less than they do in prose.
DAMPING = 0.7
# The share of letters that a language's text does not show.
UNSEEN_LETTER = 2e-4
# In Brahmic scripts these shape a cluster or allow a line break, and writers differ over them.
ZERO_WIDTH = re.compile(
    "(?<=[\u0900-\u0dff\u0e80-\u0eff\u1000-\u109f\u1780-\u17ff])[\u200b-\u200d]+"
)
FOLDS = str.maketrans("’´İșțȘȚیک", "''işţşţيك")


class Entry(NamedTuple):
    """In nats: of the n-gram's last character, and of leaving the n-gram as a context."""

    cost: float
    backoff: float
    weight: float


def rows(name: str) -> list[list[str]]:
    return [line.split("\t") for line in (DATA / name).read_text("utf-8").splitlines()[1:]]


def separators(keep_ascii_letters: bool) -> re.Pattern[str]:
    spans = (span.split("-") for row in rows("symbols.tsv") for span in row[0].split())
    symbols = "".join("-".join(f"\\U{int(end, 16):08x}" for end in span) for span in spans)
    ascii_signs = r"\x00-&(-`{-\x7f" if keep_ascii_letters else r"\x00-&(-\x7f"
    return re.compile(f"[{ascii_signs}{symbols}]+")


def words(lines: Iterable[str], is_latin: bool) -> Iterator[str]:
    """Other scripts lose their ASCII words, which one pooled model scores."""
    pattern = separators(is_latin)
    for line in lines:
        folded = ZERO_WIDTH.sub("", line).translate(FOLDS)
        found = pattern.split("".join(c.lower()[0] for c in folded))
        yield from (word for word in found if word.strip("'"))


def word_weights(lines: Iterable[str], is_latin: bool) -> dict[str, float]:
    return {word: count**DAMPING for word, count in Counter(words(lines, is_latin)).items()}


def count(weights: Mapping[str, float]) -> dict[str, float]:
    counts: dict[str, float] = defaultdict(float)
    for word, weight in weights.items():
        padded = f" {word} "
        for end in range(2, len(padded) + 1):
            for start in range(max(0, end - 3), end):
                counts[padded[start:end]] += weight
    return counts


def estimate(counts: Mapping[str, float], least: float = 0) -> dict[str, Entry]:
    """Bigrams and trigrams rarer than `least` give their share to the shorter n-grams."""
    totals: dict[str, float] = defaultdict(float)
    kept: dict[str, float] = defaultdict(float)
    own = {g: n - DISCOUNT for g, n in counts.items() if len(g) > 1 and n >= max(least, 1)}
    for gram, weight in counts.items():
        totals[gram[:-1]] += weight
        kept[gram[:-1]] += own.get(gram, 0)
    left = {context: 1 - kept[context] / total for context, total in totals.items()}
    shares = {g: n / totals[""] * (1 - UNSEEN_LETTER) for g, n in counts.items() if len(g) == 1}
    for gram in sorted(own, key=len):
        context = gram[:-1]
        shares[gram] = own[gram] / totals[context] + left[context] * shares[gram[1:]]
    return {
        gram: Entry(-math.log(share), -math.log(left.get(gram, 1)), counts[gram])
        for gram, share in shares.items()
    }
