"""Distinct lines of sound text, from the model's packages and from those of the system."""

import gettext
import gzip
import json
import os
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "model"))

import cleaning
import sources

CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "warcset"
MODEL_TEXT = CACHE / "text"
CARGO = Path(os.environ.get("CARGO_HOME", Path.home() / ".cargo")) / "registry/src"
ASCII_CODE_BYTES = 8_000_000
# These are about encodings or Unicode, and broken or random on purpose.
SKIPPED_CODE = ("test", "encod", "chardet", "idna", "unicode", "utf", "icu_", "bench", "fuzz")

Texts = Iterator[tuple[str, str]]


def leaves(tree: object) -> Iterator[str]:
    if isinstance(tree, str):
        yield tree
    elif isinstance(tree, dict | list):
        for branch in tree.values() if isinstance(tree, dict) else tree:
            yield from leaves(branch)


def web_text(name: str) -> Texts:
    """It has much mojibake, which training removes by rules of its own."""
    for tag in sources.LINGUA:
        lines = (sources.crate(MODEL_TEXT, tag) / "testdata" / name).read_text("utf-8").split("\n")
        yield tag, "\n".join(cleaning.clean(tag, lines))


def held_out() -> dict[str, list[str]]:
    """The sentences of each language that the model was not trained on."""
    sources.fetch(MODEL_TEXT)
    tags = {name: "zh-Hans" if tag == "zh" else tag for tag, name in sources.LINGUA.items()}
    return {name: sources.text(MODEL_TEXT, tag)[1] for name, tag in tags.items()}


def prose() -> Texts:
    yield from web_text("sentences.txt")


def word_lists() -> Texts:
    yield from web_text("single-words.txt")
    yield from web_text("word-pairs.txt")
    for path in sorted(MODEL_TEXT.glob("annotations/package/annotations/*/annotations.json")):
        entries = json.loads(path.read_text("utf-8"))["annotations"].get("annotations", {})
        rows = (f"{sign} {', '.join(leaves(names))}" for sign, names in entries.items())
        yield path.parent.name, "\n".join(rows)


def wiki_messages() -> Texts:
    paths = MODEL_TEXT.glob("mediawiki/**/i18n/**/*.json")
    for path in sorted(paths, key=lambda path: (path.stem, path)):
        yield path.stem, "\n".join(leaves(json.loads(path.read_text("utf-8-sig"))))


def translations() -> Texts:
    for path in sorted(Path("/usr/share/locale").glob("*/LC_MESSAGES/*.mo")):
        with suppress(ValueError, IndexError, LookupError, OSError), path.open("rb") as file:
            catalog = vars(gettext.GNUTranslations(file))["_catalog"]
            yield path.parts[-3], "\n".join(text for key, text in catalog.items() if key)


def manuals() -> Texts:
    for path in sorted(Path("/usr/share/man").glob("**/*.gz")):
        with suppress(UnicodeError, OSError):
            yield path.parts[4], gzip.decompress(path.read_bytes()).decode()


def code() -> Texts:
    """With the mathematics of their comments."""
    room = ASCII_CODE_BYTES
    for root, suffix in [(Path(sysconfig.get_path("stdlib")), "py"), (CARGO, "rs"), (CARGO, "md")]:
        for number, path in enumerate(sorted(root.glob(f"**/*.{suffix}"))):
            with suppress(UnicodeError, OSError):
                if any(word in str(path).lower() for word in SKIPPED_CODE):
                    continue
                text = path.read_text("utf-8")
                if not text.isascii():
                    yield suffix, "\n".join(s for s in text.split("\n") if not s.isascii())
                elif number % 20 == 0 and room > 0:
                    room -= len(text)
                    yield "ascii", text


SOURCES = [prose, word_lists, wiki_messages, translations, manuals, code]


def distinct(texts: Iterable[tuple[str, str]], seen: set[int]) -> Iterator[str]:
    for language, text in texts:
        for line in text.replace("\0", "").split("\n"):
            line = line.strip()
            if line and (language == "ascii" or not line.isascii()) and hash(line) not in seen:
                seen.add(hash(line))
                yield f"{language}\t{line}\n"


def load() -> dict[str, list[tuple[str, str]]]:
    """Each source's lines with their languages. Only code has lines of plain ASCII."""
    paths = {source: CACHE / "sound-text" / f"{source.__name__}.tsv" for source in SOURCES}
    if not all(path.exists() for path in paths.values()):
        sources.fetch(MODEL_TEXT)
        seen: set[int] = set()
        for source, path in paths.items():
            path.parent.mkdir(exist_ok=True)
            path.write_bytes("".join(distinct(source(), seen)).encode(errors="ignore"))
    return {source.__name__: read(path) for source, path in paths.items()}


def read(path: Path) -> list[tuple[str, str]]:
    rows = (row.partition("\t") for row in path.read_bytes().decode().split("\n")[:-1])
    return [(language, line) for language, _, line in rows]
