"""Training text, from pinned public packages."""

import gettext
import json
import re
import subprocess
from collections.abc import Iterator
from fractions import Fraction
from importlib.resources import files
from pathlib import Path

import babel
import brotli
from cleaning import clean

LINGUA_VERSION = "1.2.0"
LINGUA_NAMES = """
    af:afrikaans ar:arabic az:azerbaijani be:belarusian bg:bulgarian bn:bengali bs:bosnian
    ca:catalan cs:czech cy:welsh da:danish de:german el:greek en:english eo:esperanto es:spanish
    et:estonian eu:basque fa:persian fi:finnish fr:french ga:irish he:hebrew hi:hindi hr:croatian
    hu:hungarian hy:armenian id:indonesian is:icelandic it:italian ja:japanese ka:georgian
    kk:kazakh ko:korean la:latin lt:lithuanian lv:latvian mk:macedonian mn:mongolian ms:malay
    nb:bokmal nl:dutch nn:nynorsk pl:polish pt:portuguese ro:romanian ru:russian sk:slovak
    sl:slovene sq:albanian sr:serbian sv:swedish sw:swahili ta:tamil th:thai tl:tagalog tr:turkish
    uk:ukrainian ur:urdu vi:vietnamese zh:chinese
"""
LINGUA = dict(pair.split(":") for pair in LINGUA_NAMES.split())
PLACEHOLDER = re.compile(r"%(\(\w+\))?[a-z]|\{\w*\}|<[^>]*>|&\w+;")
HELD_OUT_EVERY = 10
# Everyday words whose letters were lost from the training text, which once passed through Latin-1.
LOST_WORDS = {"cy": "dŵr tŷ sŵn gŵr gŵyl grŵp grŵpiau siŵr tŵr ŵyr ŵyl cŵn lŷn ŷd bŵer " * 6}
SERBIAN_LATIN = str.maketrans(
    dict(zip("абвгдђежзијклмнопрстћуфхцчш", "abvgdđežzijklmnoprstćufhcčš", strict=True))
    | {"љ": "lj", "њ": "nj", "џ": "dž"}
)


def fetch_lingua(cache: Path) -> None:
    """Cargo checks each crate against its published checksum."""
    if (cache / "vendor").is_dir():
        return
    cache.mkdir(parents=True, exist_ok=True)
    pins = "".join(f'lingua-{n}-language-model = "={LINGUA_VERSION}"\n' for n in LINGUA.values())
    package = '[package]\nname = "text"\nedition = "2024"\n[lib]\npath = "lib.rs"\n[workspace]\n'
    (cache / "Cargo.toml").write_text(f"{package}[dependencies]\n{pins}")
    (cache / "lib.rs").touch()
    subprocess.run(["cargo", "vendor", "--quiet", "partial"], cwd=cache, check=True)
    (cache / "partial").rename(cache / "vendor")


def crate(cache: Path, tag: str) -> Path:
    return cache / "vendor" / f"lingua-{LINGUA[tag.split('-')[0]]}-language-model"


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


def text(cache: Path, tag: str) -> tuple[list[str], list[str]]:
    """A language's lines to train on, and those held out."""
    if tag == "he-x-visual":
        train, held_out = text(cache, "he")
        return [line[::-1] for line in train], [line[::-1] for line in held_out]
    prose = sentences(cache, tag)
    other = [PLACEHOLDER.sub(" ", line) for line in translations(tag)]
    if not prose:
        other += [PLACEHOLDER.sub(" ", line) for line in locale_names(tag)]
    # Prose is what is held out, wherever there is any.
    main, rest = (clean(tag, prose), clean(tag, other)) if prose else (clean(tag, other), [])
    train = [line for n, line in enumerate(main) if n % HELD_OUT_EVERY]
    return train + rest + clean(tag, [LOST_WORDS.get(tag, "")]), main[::HELD_OUT_EVERY]
