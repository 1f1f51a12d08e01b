"""Build the language model that the charset crate embeds. Run it through train-model."""

import hashlib
import math
import sys
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import product
from pathlib import Path

import ngrams
import packing
import profiles
import sources
import vowelled
from cleaning import BRAHMIC

# For each large character set: its codec, and ranges of lead bytes with a count for each of
# their characters. A standard's first level holds common characters that a small text lacks.
LEVELS = {
    "ja": ("euc_jp", {(0xA1, 0xA1): 2, (0xA3, 0xA5): 3, (0xB0, 0xCF): 0.5, (0xD0, 0xF4): 0.02}),
    "ko": ("euc_kr", {(0xA1, 0xA4): 0.3, (0xB0, 0xC8): 0.3, (0xCA, 0xFD): 0.05}),
    "zh-Hans": (
        "gb2312",
        {(0xA1, 0xA3): 1, (0xA4, 0xA5): 0.1, (0xB0, 0xD7): 0.4, (0xD8, 0xF7): 0.04},
    ),
    "zh-Hant": ("big5", {(0xA1, 0xA3): 1, (0xA4, 0xC6): 0.4, (0xC9, 0xF9): 0.02}),
}
# Marks that pages use and news text leaves out.
EXTRA_LETTERS = {
    "ar": dict.fromkeys(range(0x64B, 0x653), 30) | dict.fromkeys(range(0xFE80, 0xFEFD), 3),
    "cy": dict.fromkeys(map(ord, "ŵŷẁẃẅỳ"), 5),
    "ga": dict.fromkeys(map(ord, "ḃċḋḟġṁṗṡṫ"), 3),
    "he": dict.fromkeys(range(0x5B0, 0x5C4), 30),
    "ja": dict.fromkeys(range(0xFF61, 0xFFA0), 3),
}
# The count added to each character of a Brahmic script, so that its digits and rare letters are
# not foreign. By judgement: about what one occurrence gives.
SCRIPT_LETTER = 1.0
# N-grams with a lower count are left out of the pooled and the Brahmic models, to keep them small.
POOLED_LEAST = 6
BRAHMIC_LEAST = 1.5
# The prose of the large scripts is too short to hold the words of menus and buttons, or the
# characters of Cantonese. Interface text is far longer, so each of its words counts for this much.
INTERFACE_WEIGHT = 0.25
INTERFACES = {"ja": ["ja"], "ko": ["ko"], "zh-Hans": ["zh-Hans"], "zh-Hant": ["zh-Hant", "yue"]}


def standard_letters(tag: str) -> Iterator[tuple[str, float]]:
    codec, levels = LEVELS[tag]
    for (first, last), weight in levels.items():
        for pair in product(range(first, last + 1), range(0x40, 0xFF)):
            letter = bytes(pair).decode(codec, "replace")
            if len(letter) == 1 and letter != "\ufffd":
                yield letter.lower(), weight


def other_words(cache: Path, tag: str) -> dict[str, float]:
    """Text of the kinds that a language's prose lacks. It does not help to name the language."""
    if tag not in INTERFACES:
        return ngrams.word_weights(vowelled.lines(cache, tag), is_latin=False)
    lines = (line for source in INTERFACES[tag] for line in sources.extra_text(cache, source))
    weights = ngrams.word_weights(lines, is_latin=False)
    return {word: INTERFACE_WEIGHT * weight for word, weight in weights.items()}


def language_counts(cache: Path, tag: str, weights: Mapping[str, float]) -> dict[str, float]:
    counts = ngrams.count(weights)
    for gram, weight in ngrams.count(other_words(cache, tag)).items():
        counts[gram] += weight
    extra = [(chr(code), float(n)) for code, n in EXTRA_LETTERS.get(tag, {}).items()]
    script = (c for c in map(chr, BRAHMIC.get(tag, ())) if unicodedata.category(c) != "Cn")
    extra += [(letter, SCRIPT_LETTER) for letter in script]
    if tag in LEVELS:
        total = sum(weight for gram, weight in counts.items() if len(gram) == 1)
        shares = sources.character_shares(cache, tag)
        extra += [(c, 2 * total * share) for c, share in shares.items() if not c.isascii()]
        extra += standard_letters(tag)
        # Most punctuation and all word ends come from the text, and must keep their share.
        signs = [g for g in counts if len(g) == 1 and not unicodedata.category(g).startswith("L")]
        extra += [(sign, 2 * counts[sign]) for sign in signs]
    for letter, weight in extra:
        counts[letter] += weight
    return counts


def ascii_table(languages: list[dict[str, float]]) -> bytes:
    """For each hashed trigram of ASCII words, its cost in each Latin-script language."""
    columns = []
    for weights in languages:
        rows = [0.0] * packing.ASCII_ROWS
        for gram, weight in ngrams.count({w: n for w, n in weights.items() if w.isascii()}).items():
            if len(gram) == 3:
                rows[packing.ascii_row(gram)] += weight
        total = sum(rows)
        floor = 0.1 / packing.ASCII_ROWS
        columns.append([packing.units(-math.log(0.9 * row / total + floor)) for row in rows])
    return packing.lanes(columns)


def profile(cache: Path, tag: str, is_latin: bool, weights: Mapping[str, float]) -> list[int]:
    lines = [] if tag in BRAHMIC else sources.extra_text(cache, tag)
    held_out = set(sources.text(cache, tag)[1])
    extra = ngrams.word_weights((line for line in lines if line not in held_out), is_latin)
    return profiles.column(weights, extra, profiles.LATIN_ROWS if is_latin else profiles.OTHER_ROWS)


def main() -> None:
    cache = Path(sys.argv[1])
    sources.fetch(cache)
    *languages, _pooled = ngrams.rows("languages.tsv")
    sections, latin = [], []
    sharers = Counter(script for _, script, *_ in languages)
    latin_profiles: list[list[int]] = []
    other_profiles: list[list[int]] = []
    pooled_words: dict[str, float] = defaultdict(float)
    letters: dict[str, float] = defaultdict(float)
    for tag, script, cost, *_ in languages:
        weights = ngrams.word_weights(sources.text(cache, tag)[0], script == "Latn")
        least = BRAHMIC_LEAST if tag in BRAHMIC else 0
        entries = ngrams.estimate(language_counts(cache, tag, weights), least)
        if sharers[script] > 1:
            group = latin_profiles if script == "Latn" else other_profiles
            group.append(profile(cache, tag, script == "Latn", weights))
        sections.append(packing.hash_table(entries))
        share = math.exp(-float(cost) / 2)
        for gram, entry in entries.items():
            if len(gram) == 1:
                letters[gram] += share * math.exp(-entry.cost)
        if script == "Latn":
            latin.append(weights)
            for word, weight in weights.items():
                pooled_words[word] += 5 * share * weight
    sections.append(packing.hash_table(ngrams.estimate(ngrams.count(pooled_words), POOLED_LEAST)))
    sections.append(packing.hash_table(ngrams.estimate(letters)))
    sections.append(ascii_table([*latin, pooled_words]))
    sections += [packing.lanes(latin_profiles), packing.lanes(other_profiles)]
    model = packing.join(sections)
    (ngrams.DATA / "model.bin").write_bytes(model)
    print(
        f"{len(languages)} models, {len(model)} bytes, sha256 {hashlib.sha256(model).hexdigest()}"
    )


if __name__ == "__main__":
    main()
