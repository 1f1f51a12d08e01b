"""Seeded damage of each kind, made with Python's own codecs."""

import random
import re
from collections.abc import Callable
from functools import cache

UTF8_READ_AS = [
    "cp1250",
    "cp1251",
    "cp1253",
    "cp1254",
    "cp1255",
    "cp1256",
    "cp1257",
    "cp1258",
    "cp874",
    "iso8859-2",
    "iso8859-4",
    "iso8859-5",
    "iso8859-7",
    "iso8859-9",
    "iso8859-13",
    "iso8859-15",
    "cp437",
    "cp850",
    "cp852",
    "cp866",
    "cp737",
    "cp857",
    "koi8-r",
    "mac-roman",
    "mac-cyrillic",
    "mac-latin2",
]
DOUBLE_BYTE = ["gbk", "cp932", "cp950", "cp949", "euc-jp"]
# Each language's own encodings, and then the ones that they are mistaken for besides windows-1252.
LEGACY = {
    "russian ukrainian bulgarian": ("cp1251 koi8-u cp866", "cp1251 koi8-r cp866 cp437 mac-roman"),
    "polish czech slovak hungarian croatian": ("cp1250 iso8859-2", "cp1250 iso8859-2 cp1251"),
    "turkish": ("cp1254", "cp1250 cp1251"),
    "lithuanian latvian": ("cp1257", "cp1251"),
    "greek": ("cp1253", "cp1251 cp437"),
    "hebrew": ("cp1255", "cp1251 cp437"),
    "arabic": ("cp1256", "cp1251"),
    "thai": ("cp874", "cp1251"),
    "french german spanish portuguese swedish": (
        "cp1252 mac-roman cp850",
        "cp1251 cp437 mac-roman",
    ),
    "japanese": ("cp932 euc-jp", "gbk cp437 cp850"),
    "chinese": ("gbk", "cp437 cp1251 cp949"),
    "korean": ("cp949", "gbk cp437"),
}

# Takes a language and a text. Raises UnicodeError or KeyError if it does not apply.
Damage = Callable[[random.Random, str, str], str]


@cache
def characters(codec: str, unmapped: str | None) -> str:
    """An unmapped byte gives `unmapped`, or else a C1 control if it can."""
    passed = (chr(byte) if byte < 0xA0 else "\ufffe" for byte in range(256))
    found = (bytes([byte]).decode(codec, "ignore") for byte in range(256))
    return "".join(own or unmapped or control for own, control in zip(found, passed, strict=True))


def misread(data: bytes, codec: str, unmapped: str | None = None) -> str:
    if codec in DOUBLE_BYTE:
        return data.decode(codec)
    text = data.decode("latin-1").translate(characters(codec, unmapped))
    if "\ufffe" in text:
        raise UnicodeError
    return text


def western(_: random.Random, __: str, text: str) -> str:
    return misread(text.encode(), "cp1252")


def other_code_page(chance: random.Random, _: str, text: str) -> str:
    return misread(text.encode(), chance.choice(UTF8_READ_AS))


def double_byte(chance: random.Random, _: str, text: str) -> str:
    return misread(text.encode(), chance.choice(DOUBLE_BYTE))


def several_times(chance: random.Random, _: str, text: str) -> str:
    codecs = ["cp1252", "cp1252", "latin-1", "cp1251", "cp1250", "mac-roman"]
    first = chance.choice(codecs)
    for _round in range(chance.randint(2, 3)):
        text = misread(text.encode(), chance.choice([first, first, "cp1252"]))
    return text


def some_words(chance: random.Random, language: str, text: str) -> str:
    words = text.split(" ")
    start = chance.randrange(len(words))
    end = chance.randint(start + 1, len(words))
    words[start:end] = [western(chance, language, word) for word in words[start:end]]
    return " ".join(words)


def lost_bytes(mark: str) -> Damage:
    def damage(_: random.Random, __: str, text: str) -> str:
        broken = misread(text.encode(), "cp1252", "\0")
        if "\0" not in broken:
            raise KeyError
        return broken.replace("\0", mark)

    return damage


def lost_spaces(chance: random.Random, language: str, text: str) -> str:
    broken = western(chance, language, text)
    if "\xa0" not in broken:
        raise KeyError
    return re.sub(chance.choice(["\xa0", "\xa0 ?"]), " ", broken)


def controls(_: random.Random, __: str, text: str) -> str:
    return text.encode("cp1252").decode("latin-1")


def legacy(as_western: bool) -> Damage:
    pairs = {name: pair for names, pair in LEGACY.items() for name in names.split()}

    def damage(chance: random.Random, language: str, text: str) -> str:
        right, wrong = (chance.choice(codecs.split()) for codecs in pairs[language])
        return misread(text.encode(right), "cp1252" if as_western else wrong)

    return damage


KINDS: dict[str, Damage] = {
    "UTF-8 as windows-1252": western,
    "UTF-8 as another code page": other_code_page,
    "UTF-8 as a double-byte encoding": double_byte,
    "two or three times": several_times,
    "some words only": some_words,
    "no-break space lost": lost_spaces,
    "unmapped byte as U+FFFD": lost_bytes("\ufffd"),
    "unmapped byte as ?": lost_bytes("?"),
    "unmapped byte dropped": lost_bytes(""),
    "C1 controls": controls,
    "legacy as windows-1252": legacy(True),
    "legacy as another": legacy(False),
}
