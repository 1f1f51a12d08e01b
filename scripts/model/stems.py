"""Write the filter of word stems that tells a font's text from chance.

Run it as `"$(scripts/venv model)/bin/python" scripts/model/stems.py ~/.cache/warcset/text`.
src/repair/fonts/lexicon.rs reads the file, and cuts and hashes words in the same way.
"""

import sys
import unicodedata
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import sources

GLYPHS = Path(__file__).parents[2] / "crates/warcset-charset/data/glyphs"
SHORTEST, LONGEST = 3, 5
BITS = 21
PROBES = 3
ZERO_WIDTH_SPACE = "\u200b"
JOINERS = str.maketrans("", "", "\u200c\u200d")


def languages() -> set[str]:
    """Those of the encodings that are sought where no font names them."""
    rows = (line.split("\t") for line in (GLYPHS / "layouts.tsv").read_text().splitlines()[1:])
    return {tag for row in rows if row[3] == "unnamed" for tag in row[2].split()}


def is_letter(character: str) -> bool:
    return unicodedata.category(character)[0] in "LM" or character == ZERO_WIDTH_SPACE


def stems(line: str) -> Iterator[str]:
    """Khmer parts its words with zero-width spaces, which a font's text lacks."""
    for are_letters, run in groupby(line.lower().translate(JOINERS), is_letter):
        words = "".join(run).split(ZERO_WIDTH_SPACE) if are_letters else []
        for first, word in enumerate(words):
            for stem in (word[:LONGEST], "".join(words[first : first + LONGEST])[:LONGEST]):
                if len(stem) >= SHORTEST and not stem.isascii():
                    yield stem


def places(stem: str) -> Iterator[int]:
    value = 0
    for character in stem:
        value = (value ^ ord(character)) * 0x9E3779B97F4A7C15 % 2**64
        value ^= value >> 32
    return ((value >> BITS * probe) % 2**BITS for probe in range(PROBES))


def main(cache: Path) -> None:
    sources.fetch(cache)
    bits = bytearray(2**BITS // 8)
    for tag in sorted(languages()):
        lines = {*sources.text(cache, tag)[0], *sources.extra_text(cache, tag)}
        own = {stem for line in lines for stem in stems(line)}
        print(tag, len(own))
        for place in (place for stem in own for place in places(stem)):
            bits[place // 8] |= 1 << place % 8
    (GLYPHS / "stems.bin").write_bytes(bits)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
