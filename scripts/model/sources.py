"""Training text, from pinned public packages."""

import gettext
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from functools import cache as memoize
from importlib.resources import files
from pathlib import Path

import babel
import brotli
import packages
from cleaning import BRAHMIC, clean

LINGUA_NAMES = """
    af:afrikaans ar:arabic az:azerbaijani be:belarusian bg:bulgarian bn:bengali bs:bosnian
    ca:catalan cs:czech cy:welsh da:danish de:german el:greek en:english eo:esperanto es:spanish
    et:estonian eu:basque fa:persian fi:finnish fr:french ga:irish he:hebrew hi:hindi hr:croatian
    hu:hungarian hy:armenian id:indonesian is:icelandic it:italian ja:japanese ka:georgian
    kk:kazakh ko:korean la:latin lt:lithuanian lv:latvian mk:macedonian mn:mongolian ms:malay
    nb:bokmal nl:dutch nn:nynorsk pl:polish pt:portuguese ro:romanian ru:russian sk:slovak
    sl:slovene sq:albanian sr:serbian sv:swedish sw:swahili ta:tamil th:thai tl:tagalog tr:turkish
    uk:ukrainian ur:urdu vi:vietnamese zh:chinese gu:gujarati mr:marathi pa:punjabi te:telugu
"""
LINGUA = dict(pair.split(":") for pair in LINGUA_NAMES.split())
PLACEHOLDER = re.compile(r"%(\(\w+\))?[a-z]|\{\w*\}|<[^>]*>|&\w+;")
WIKI_MARKUP = re.compile(
    r"<(code|kbd|var|samp|pre)>.*?</\1>|<[^>]*>|&#?\w+;|\$\w+|https?://\S+|''+"
    r"|\{\{[^|{}]*[|}]|\[\[[^|\]]*[|\]]|[\[\]{}|]"
)
MEDIAWIKI_CODES = {
    "kk": "kk-cyrl",
    "sr": "sr-ec",
    "sr-Latn": "sr-el",
    "tg": "tg-cyrl",
    "tt": "tt-cyrl",
}
HELD_OUT_EVERY = 10
# Everyday words whose letters were lost from the training text, which once passed through Latin-1.
LOST_WORDS = {"cy": "dŵr tŷ sŵn gŵr gŵyl grŵp grŵpiau siŵr tŵr ŵyr ŵyl cŵn lŷn ŷd bŵer " * 6}
SERBIAN_LATIN = str.maketrans(
    dict(zip("абвгдђежзијклмнопрстћуфхцчш", "abvgdđežzijklmnoprstćufhcčš", strict=True))
    | {"љ": "lj", "њ": "nj", "џ": "dž"}
)


def fetch(cache: Path) -> None:
    cache.mkdir(parents=True, exist_ok=True)
    packages.fetch_lingua(cache, LINGUA.values())
    packages.fetch_mediawiki(cache)
    packages.fetch_annotations(cache)


def crate(cache: Path, tag: str) -> Path:
    return packages.lingua_crate(cache, LINGUA[tag.split("-")[0]])


def chinese_forms(tag: str) -> dict[int, str]:
    """Maps either form of a character to the form that `tag` uses."""
    names = {"zh-Hans": ["TSCharacters"], "zh-Hant": ["STCharacters", "TWVariants"]}.get(tag, [])
    forms: dict[int, str] = {}
    for name in names:
        lines = (files("opencc") / "dictionary" / f"{name}.txt").read_text("utf-8").splitlines()
        step = {ord(line.split()[0]): line.split()[1] for line in lines}
        forms = step | {key: value.translate(step) for key, value in forms.items()}
    return forms


def sentences(cache: Path, tag: str) -> list[str]:
    if tag.split("-")[0] not in LINGUA:
        return []
    text = (crate(cache, tag) / "testdata/sentences.txt").read_text("utf-8")
    if tag == "sr-Latn":
        text = text.lower().translate(SERBIAN_LATIN)
    return text.translate(chinese_forms(tag)).split("\n")


def character_shares(cache: Path, tag: str) -> dict[str, float]:
    """How often each letter occurs in the million sentences behind lingua's own models."""
    packed = (crate(cache, tag) / "models/unigrams.json.br").read_bytes()
    forms = chinese_forms(tag)
    shares: dict[str, float] = {}
    for share, letters in json.loads(brotli.decompress(packed))["ngrams"].items():
        for letter in letters.translate(forms).split():
            shares[letter] = shares.get(letter, 0) + float(Fraction(share))
    return shares


def translations(tag: str) -> Iterator[str]:
    root = Path(str(files("django")))
    for path in sorted(root.glob(f"**/locale/{tag.replace('-', '_')}/LC_MESSAGES/*.mo")):
        with path.open("rb") as file:
            catalog = vars(gettext.GNUTranslations(file))["_catalog"]
        yield from (text for key, text in catalog.items() if key and key != text)


def leaves(tree: object) -> Iterator[str]:
    if isinstance(tree, str):
        yield tree
    elif isinstance(tree, dict):
        for branch in tree.values():
            yield from leaves(branch)


def locale_names(tag: str) -> Iterator[str]:
    """Names of countries, languages, months and units, for languages with little other text."""
    data = babel.localedata.load(tag, merge_inherited=False)
    for key in ("territories", "languages", "months", "days", "date_fields", "unit_patterns"):
        yield from leaves(data.get(key))


@memoize
def message_files(cache: Path) -> dict[str, list[Path]]:
    by_language = defaultdict(list)
    for path in sorted((cache / "mediawiki").glob("**/i18n/**/*.json"), key=str):
        by_language[path.stem].append(path)
    return by_language


def messages(cache: Path, tag: str) -> Iterator[str]:
    """MediaWiki's interface, without its markup and what is left in English."""
    for path in message_files(cache)[MEDIAWIKI_CODES.get(tag, tag.lower())]:
        catalog = json.loads(path.read_text("utf-8-sig"))
        english = path.with_stem("en")
        # The help of the API is mostly names of parameters.
        if "api" in path.parts or "@metadata" not in catalog or not english.exists():
            continue
        originals = json.loads(english.read_text("utf-8-sig"))
        for key, message in catalog.items():
            if isinstance(message, str) and (tag == "en" or message != originals.get(key)):
                yield from WIKI_MARKUP.sub(" ", message).splitlines()


def annotations(cache: Path, tag: str) -> Iterator[str]:
    """CLDR's names and keywords of emoji: the everyday words that interface text lacks."""
    path = cache / "annotations/package/annotations" / tag / "annotations.json"
    if path.exists():
        entries = json.loads(path.read_text("utf-8"))["annotations"].get("annotations", {})
        for entry in entries.values():
            yield ", ".join(dict.fromkeys(entry.get("tts", []) + entry.get("default", [])))


def extra_text(cache: Path, tag: str) -> list[str]:
    if tag == "he-x-visual":
        return [line[::-1] for line in extra_text(cache, "he")]
    return clean(tag, [*messages(cache, tag), *annotations(cache, tag)])


@memoize
def text(cache: Path, tag: str) -> tuple[list[str], list[str]]:
    """A language's lines to train on, and those held out."""
    if tag == "he-x-visual":
        train, held_out = text(cache, "he")
        return [line[::-1] for line in train], [line[::-1] for line in held_out]
    prose = sentences(cache, tag)
    other = [PLACEHOLDER.sub(" ", line) for line in translations(tag)]
    if not prose:
        other += [PLACEHOLDER.sub(" ", line) for line in locale_names(tag)]
    if tag in BRAHMIC:
        other += extra_text(cache, tag)
    # Prose is what is held out, wherever there is any.
    main, rest = (clean(tag, prose), clean(tag, other)) if prose else (clean(tag, other), [])
    train = [line for n, line in enumerate(main) if n % HELD_OUT_EVERY]
    return train + rest + clean(tag, [LOST_WORDS.get(tag, "")]), main[::HELD_OUT_EVERY]
