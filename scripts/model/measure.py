"""Measure text_language on held-out prose, beside lingua. Run it through measure-language.

The arguments are the cache of text, and a command that names the language of each line.
"""

import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import sources
from lingua import LanguageDetectorBuilder

# The least bytes of a text.
LENGTHS = [50, 200]
TEXTS_PER_LANGUAGE = 10


def texts(lines: list[str], length: int) -> Iterator[str]:
    text = ""
    for word in " ".join(lines).split():
        text += f"{word} "
        if len(text.encode()) >= length:
            yield text
            text = ""


def main() -> None:
    cache, command = Path(sys.argv[1]), sys.argv[2:]
    sources.fetch(cache)
    held_out = {
        tag: sources.text(cache, "zh-Hans" if tag == "zh" else tag)[1] for tag in sources.LINGUA
    }
    lingua = LanguageDetectorBuilder.from_all_languages().with_preloaded_language_models().build()
    for length in LENGTHS:
        cases = [
            (tag, text)
            for tag, lines in held_out.items()
            for text in islice(texts(lines, length), TEXTS_PER_LANGUAGE)
        ]
        lines = "".join(f"{text}\n" for _, text in cases)
        ours = subprocess.check_output(command, input=lines, encoding="utf-8").split()
        start = time.process_time()
        found = [lingua.detect_language_of(text) for _, text in cases]
        each = (time.process_time() - start) / len(cases)
        theirs = [language.iso_code_639_1.name.lower() if language else "-" for language in found]
        print(f"{len(cases)} texts of {length} bytes; lingua takes {each * 1e6:.0f} µs each")
        for name, answers in [("warcset", ours), ("lingua", theirs)]:
            pairs = zip(cases, answers, strict=True)
            misses = Counter(f"{tag}>{answer}" for (tag, _), answer in pairs if answer != tag)
            right, none = 1 - misses.total() / len(cases), answers.count("-") / len(cases)
            print(f"  {name:8}{right:6.1%} right, {none:.1%} unnamed, {misses.most_common(5)}")


if __name__ == "__main__":
    main()
