"""Repairs the mojibake in training text, which would otherwise teach the wrong encoding."""

import re
import unicodedata
from contextlib import suppress
from itertools import product

# Letters of one code page that were read in another. Dropping their lines would lose rare letters.
MISREAD = {
    "et": ("ðþźÐÞ", "šžžŠŽ"),
    "hu": ("õûôÕÛÔ", "őűőŐŰŐ"),
    "mn": ("єїЄЇ", "өүӨҮ"),
    "ro": ("ãºþÃªÞ", "ăşţĂŞŢ"),
    "tr": ("ýþðÝÞÐ", "ışğİŞĞ"),
}
# Signs of a misreading that has no sure repair.
SUSPECT = {
    **dict.fromkeys(["cs", "sk"], "èìïòøùå¹¾»ÈØ"),
    **dict.fromkeys(["bs", "hr", "sl"], "èæðÈÆÐ¹¾"),
    **dict.fromkeys(["lt", "lv"], "ðþëûîâçïòìíøÐÞ"),
    "pl": "³¹¿êñæ±¶",
}
# The languages of South and South-East Asia but Thai, and the Unicode block of each one's script.
BRAHMIC = {
    **dict.fromkeys(["hi", "mr", "ne"], range(0x900, 0x980)),
    **dict.fromkeys(["as", "bn"], range(0x980, 0xA00)),
    "pa": range(0xA00, 0xA80),
    "gu": range(0xA80, 0xB00),
    "or": range(0xB00, 0xB80),
    "ta": range(0xB80, 0xC00),
    "te": range(0xC00, 0xC80),
    "kn": range(0xC80, 0xD00),
    "ml": range(0xD00, 0xD80),
    "si": range(0xD80, 0xE00),
    "lo": range(0xE80, 0xF00),
    "my": range(0x1000, 0x10A0),
    "km": range(0x1780, 0x1800),
}
# What Zawgyi writes and Burmese in Unicode does not: the code points of other languages, the vowel
# e or a medial before its consonant, and a virama that stacks nothing.
ZAWGYI = re.compile(
    "[\u1033\u1034\u105a\u1060-\u1097]"
    "|(?<![\u1000-\u102a\u103a-\u103f])[\u1031\u103b\u103c]"
    "|\u103a\u1031|\u1039(?![\u1000-\u1021])"
)
NON_ASCII_RUN = re.compile("[^\x00-\x7f]{2,}")
C1 = {code: bytes([code]).decode("cp1252", "ignore") for code in range(0x80, 0xA0)}


def is_double_encoded(line: str) -> bool:
    for run, codec in product(NON_ASCII_RUN.findall(line), ["latin-1", "cp1252", "cp1250"]):
        with suppress(UnicodeError):
            original = run.encode(codec).decode()
            # A lone pair of real letters can be valid UTF-8 by chance.
            if len(run) > 3 or run[0] in "ÂÃ" or not run.isalpha() or original == "\ufffd":
                return True
    return "\ufffd" in line


def is_in_own_script(tag: str, line: str) -> bool:
    """Whether a line of a Brahmic language is mostly in its script, and is not Zawgyi."""
    own = sum(ord(c) in BRAHMIC[tag] for c in line)
    other = sum(c.isalpha() and ord(c) not in BRAHMIC[tag] for c in line)
    return own > other and not ZAWGYI.search(line)


def clean(tag: str, lines: list[str]) -> list[str]:
    """The distinct sound lines, in NFC."""
    repairs = str.maketrans(*MISREAD.get(tag, ("", "")))
    suspect = set(SUSPECT.get(tag, ""))
    sound = (line for line in lines if not is_double_encoded(line) and suspect.isdisjoint(line))
    if tag in BRAHMIC:
        sound = (line for line in sound if is_in_own_script(tag, line))
    repaired = (line.translate(C1).translate(repairs) for line in sound)
    normal = (" ".join(unicodedata.normalize("NFC", line).split()) for line in repaired)
    return list(dict.fromkeys(filter(None, normal)))
