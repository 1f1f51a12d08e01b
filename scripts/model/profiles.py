"""The tables that tell a text's language, as the charset crate's `model/profiles.rs` reads them.

A word's features are its trigrams and the word itself. Each is hashed to a row, which holds its
cost in every language side by side, so that one vector addition scores all languages.
"""

import math
from collections.abc import Iterator, Mapping
from functools import cache

import packing

# Halving these costs about 1 point of accuracy on held-out texts of five words, and none on longer
# ones.
LATIN_ROWS = 32768
OTHER_ROWS = 16384
# Held-out accuracy is level around the next two values.
# The share of a profile that is spread evenly over all rows, for features that training never saw.
UNSEEN = 0.1
# The share of a profile that comes from interface text and emoji names, beside the main text.
EXTRA = 0.35


@cache
def hashes(word: str) -> list[int]:
    padded, whole = f" {word} ", 0
    for letter in word:
        whole = (whole + ord(letter)) * 0x100000001B3 % 2**64
    trigrams = (packing.key(padded[at : at + 3]) for at in range(len(word)))
    return [packing.mix(key) >> 32 for key in (*trigrams, whole)]


def shares(weights: Mapping[str, float], rows: int) -> Iterator[float]:
    counts = [0.0] * rows
    for word, weight in weights.items():
        for hashed in hashes(word):
            counts[hashed % rows] += weight
    total = sum(counts)
    return (count / total for count in counts)


def column(main: Mapping[str, float], extra: Mapping[str, float], rows: int) -> list[int]:
    """One language's costs. A small extra text gets no more than its share by size."""
    size = sum(extra.values())
    part = min(EXTRA, size / (size + sum(main.values())))
    pairs = zip(shares(main, rows), shares(extra or main, rows), strict=True)
    mixed = ((1 - part) * a + part * b for a, b in pairs)
    return [packing.units(-math.log((1 - UNSEEN) * share + UNSEEN / rows)) for share in mixed]
