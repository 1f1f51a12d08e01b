"""Hard pages: held-out text in real markup, damaged and labelled as servers do it.

The shares here are judgements of what an old crawl holds, and the fitted weights inherit them.
"""

import itertools
import math
import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import contents
import material
from contents import Author
from encoders import encode
from material import Language, Markup, Part

# Below 1, rare languages and encodings are drawn more often than data/languages.tsv expects them.
RARITY = 0.75
LABELS = {"none": 45.0, "true": 40.0, "ISO-8859-1": 9.0, "UTF-8": 4.0, "sibling": 2.0}
PLACES = {"header": 44, "meta": 44, "both": 8, "malformed": 4}
TLDS = {"home": 55, "generic": 41, "abroad": 4}
DAMAGE = {"none": 60, "cut": 28, "stray_byte": 4, "utf8_title": 5, "damaged_utf8": 3}
DECLARED_LANGUAGES = {"none": 68, "own": 22, "en": 9, "other": 1}
DOS_PAGES = ["IBM437", "IBM437", "IBM850"]


class Page(NamedTuple):
    tld: str
    content_type: str
    encoding: str
    body: bytes
    kind: str
    damage: str
    label: str


def draw(rng: random.Random, shares: dict[str, int] | dict[str, float]) -> str:
    return rng.choices(list(shares), list(shares.values()))[0]


def by_rarity(rng: random.Random, rarities: dict[str, float]) -> str:
    return draw(rng, {name: math.exp(-RARITY * rarity) for name, rarity in rarities.items()})


def encoded(lines: list[str], encoding: str) -> list[bytes]:
    return [it for line in lines if (it := encode(line, encoding))]


def excerpt(rng: random.Random, files: list[bytes], length: int) -> bytes:
    file = rng.choice(files)
    start = rng.randrange(max(1, len(file) - length))
    return file[start : start + length]


def in_markup(author: Author, markup: Markup, lines: list[bytes], navigation: list[bytes]) -> bytes:
    """The body of a template, with words in its links and the lines somewhere among its tags."""
    rng = author.rng
    tags = [tag for template in rng.sample(markup.templates, 2) for tag in template[:60]]
    for word in navigation:
        tags.insert(rng.randrange(len(tags)), b'<a href="/%d">%s</a>' % (len(tags), word))
    line_end = rng.choice((b"<br>\n", b"</p>\n<p>", b"\n", b" "))
    tags.insert(rng.randrange(len(tags)), b"<p>%s</p>\n" % line_end.join(lines))
    return b"".join(tags)


def in_script(rng: random.Random, markup: Markup, lines: list[bytes]) -> bytes:
    strings = (b'%s\nalert("%s");\n' % (excerpt(rng, markup.scripts, 900), it) for it in lines)
    return b"<script>%s</script>" % b"".join(strings)


def body_of(author: Author, markup: Markup, kind: str, lines: list[bytes]) -> bytes:
    rng = author.rng
    if kind == "few_words" and rng.random() < 0.6:
        return in_script(rng, markup, lines)
    # The other kinds are hard because nothing else on the page helps.
    is_native = kind == "prose" and rng.random() < 0.6
    words = author.some((author.language if is_native else author.english).words, (0, 3, 8))
    words = [word.title() for word in words if is_native or word.isascii()]
    return in_markup(author, markup, lines, encoded(words, author.encoding))


def label_of(author: Author, label: str) -> str:
    if label == "sibling":
        others = {"windows-1251": 0.0, "GBK": 1.0, "Big5": 1.0} | author.language.encodings
        others.pop(author.encoding, None)
        return by_rarity(author.rng, others)
    return {"none": "", "true": author.encoding}.get(label, label)


def head_of(author: Author, markup: Markup, title: bytes, label: str, place: str) -> bytes:
    rng = author.rng
    tags = {"own": author.language.tag, "en": "en", "other": rng.choice(author.languages).tag}
    tag = tags.get(draw(rng, DECLARED_LANGUAGES))
    meta = {
        "header": "",
        "malformed": f'<meta name="Content-Type" content="text/html; charset={label}">',
    }.get(place, f'<meta http-equiv="Content-Type" content="text/html; charset={label}">')
    start = (f'<html lang="{tag}">' if tag else "<html>") + "<head>" + (meta if label else "")
    sheet = excerpt(rng, markup.sheets, rng.choice((0, 300, 1500)))
    return b"%s<title>%s</title>\n<style>%s</style></head>\n<body>" % (start.encode(), title, sheet)


def damaged(rng: random.Random, body: bytes, damage: str) -> bytes:
    non_ascii = [at for at, byte in enumerate(body) if byte > 127]
    if damage == "cut":
        return body[: rng.choice(non_ascii[1:] or [len(body)]) + rng.randrange(1, 3)]
    if damage in ("stray_byte", "damaged_utf8"):
        at = max(0, body.find(b" ", rng.choice(non_ascii)))
        return b"%s %c%s" % (body[:at], rng.choice(b"\x81\x90\x98\xa0\xa9\xff"), body[at:])
    return body


def tld_of(author: Author) -> str:
    rng = author.rng
    tlds = {"home": author.language.tlds[:2], "abroad": rng.choice(author.languages).tlds[:1]}
    return rng.choice(tlds.get(draw(rng, TLDS)) or ["com", "net", "org"])


def author_of(rng: random.Random, languages: list[Language], kind: str) -> Author:
    by_tag = {language.tag: language for language in languages}
    tag = by_rarity(rng, {language.tag: language.rarity for language in languages})
    language = by_tag["ja" if kind == "half_width" else tag]
    encoding = by_rarity(rng, language.encodings)
    if kind == "art" and encoding == "windows-1252" and rng.random() < 0.7:
        encoding = rng.choice(DOS_PAGES)
    return Author(rng, language, encoding, by_tag["en"], languages)


def page(rng: random.Random, languages: list[Language], markup: Markup) -> Page | None:
    """None if what was drawn is all ASCII."""
    write = rng.choices(list(contents.KINDS), list(contents.KINDS.values()))[0]
    kind, damage = write.__name__, draw(rng, DAMAGE)
    author = author_of(rng, languages, kind)
    text = write(author)
    if damage in ("utf8_title", "damaged_utf8") and kind not in ("prose", "names"):
        damage = "none"
    if damage == "damaged_utf8":
        author = author._replace(encoding="UTF-8")
    lines = encoded(text, author.encoding)
    if b"".join(lines).isascii():
        return None
    title = rng.choice((b"", b"Home"))
    if damage == "utf8_title":
        source = rng.choice([author.language, rng.choice(languages)])
        title = " ".join(author.some(source.words, (1, 3, 6))).encode()
    label_kind, place = draw(rng, LABELS), draw(rng, PLACES)
    label = label_of(author, label_kind)
    body = head_of(author, markup, title, label, place) + body_of(author, markup, kind, lines)
    parameter = f"; charset={label}" if label and place in ("header", "both") else ""
    is_true = label.replace("ISO-8859-1", "windows-1252") == author.encoding or label_kind == "true"
    truth = "no label" if not label else "true label" if is_true else "false label"
    body = damaged(rng, body, damage)
    return Page(tld_of(author), f"text/html{parameter}", author.encoding, body, kind, damage, truth)


def pages(text_cache: Path, part: Part, count: int) -> Iterator[Page]:
    rng = random.Random(part)
    languages, markup = material.languages(text_cache, part), material.markup(part)
    drawn = (page(rng, languages, markup) for _ in itertools.count())
    return itertools.islice(filter(None, drawn), count)
