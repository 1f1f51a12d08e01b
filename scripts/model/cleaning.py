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


def clean(tag: str, lines: list[str]) -> list[str]:
    """The distinct sound lines, in NFC."""
    repairs = str.maketrans(*MISREAD.get(tag, ("", "")))
    suspect = set(SUSPECT.get(tag, ""))
    sound = (line for line in lines if not is_double_encoded(line) and suspect.isdisjoint(line))
    repaired = (line.translate(C1).translate(repairs) for line in sound)
    normal = (" ".join(unicodedata.normalize("NFC", line).split()) for line in repaired)
    return list(dict.fromkeys(filter(None, normal)))
