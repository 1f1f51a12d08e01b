"""What pages are made of. Each sentence, name and template belongs to one part alone."""

import re
import zlib
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Literal, NamedTuple

import ngrams
import sources
from faker import Faker
from faker.config import AVAILABLE_LOCALES

Part = Literal["tuning", "report"]
PARTS: tuple[Part, Part] = ("tuning", "report")
MARKUP_PACKAGES = {"tuning": "django", "report": "rest_framework"}
# These need a font to say where they apply, or presentation forms that plain text lacks.
LEFT_OUT = {"TAM", "IBM864"}
UNSPACED = {"Hani", "Jpan", "Thai"}
LOCALES = {"zh-Hans": "zh_CN", "zh-Hant": "zh_TW", "nb": "no_NO", "en": "en_IE", "ar": "ar_AA"}
NAMES = 160
TEMPLATE_SYNTAX = re.compile(r"\{%.*?%\}|\{#.*?#\}|\{\{.*?\}\}", re.DOTALL)
ELEMENTS_OF_THE_HEAD = re.compile(
    r"<(script|style|title|textarea)\b.*?</\1>|<!.*?>|</?(html|head|body|meta)\b.*?>",
    re.DOTALL | re.IGNORECASE,
)


class Language(NamedTuple):
    tag: str
    rarity: float
    tlds: list[str]
    encodings: dict[str, float]
    sentences: list[str]
    words: list[str]
    names: list[str]


class Markup(NamedTuple):
    """Each template is its tags alone."""

    templates: list[list[bytes]]
    scripts: list[bytes]
    sheets: list[bytes]


def share(lines: list[str], part: Part) -> list[str]:
    return [line for line in lines if PARTS[zlib.crc32(line.encode()) % 2] == part]


def words_of(sentences: list[str], script: str) -> list[str]:
    if script in UNSPACED:
        return [word for line in sentences for word in re.findall(r"[^\x00-\x7f，。、]{2,4}", line)]
    words = (word.strip(".,;:!?()\"'") for line in sentences for word in line.split())
    return [word for word in words if len(word) > 3]


def names_of(tag: str) -> list[str]:
    """Of people and towns."""
    known = [locale for locale in AVAILABLE_LOCALES if locale.startswith(f"{tag}_")]
    locale = LOCALES.get(tag) or min(known, key=lambda it: it[3:].lower() != tag, default=None)
    if not locale:
        return []
    faker = Faker(locale, providers=["faker.providers.person", "faker.providers.address"])
    faker.seed_instance(1)
    return [faker.name() if serial % 4 else faker.city() for serial in range(NAMES)]


@cache
def languages(text_cache: Path, part: Part) -> list[Language]:
    """Those with a legacy encoding, and with text that training left out."""
    sources.fetch(text_cache)
    found = []
    for tag, script, rarity, tlds, cells, *_ in ngrams.rows("languages.tsv"):
        pairs = (cell.split(":") for cell in cells.split())
        encodings = {name: float(cost) for name, cost in pairs if name not in LEFT_OUT}
        if tag == "und" or not encodings:
            continue
        sentences = share(sources.text(text_cache, tag)[1], part)
        if words := words_of(sentences, script):
            names = share(names_of(tag), part) or [word.title() for word in words]
            found.append(
                Language(tag, float(rarity), tlds.split(), encodings, sentences, words, names)
            )
    return found


@cache
def markup(part: Part) -> Markup:
    root = Path(str(files(MARKUP_PACKAGES[part])))

    def read(suffix: str) -> list[str]:
        paths = sorted(path for path in root.rglob(f"*{suffix}") if "i18n" not in path.parts)
        return [path.read_bytes().decode("ascii", "ignore") for path in paths]

    bodies = (ELEMENTS_OF_THE_HEAD.sub("", TEMPLATE_SYNTAX.sub("", it)) for it in read(".html"))
    tags = (re.findall(rb"\s?<[^<>]*>", body.encode()) for body in bodies)
    return Markup(
        [template for template in tags if len(template) >= 8],
        [script.replace("</", "<\\/").encode() for script in read(".js") if len(script) > 500],
        [sheet.encode() for sheet in read(".css") if len(sheet) > 500],
    )
