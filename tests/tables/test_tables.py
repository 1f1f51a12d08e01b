"""Each table in the charset crate's data/tables, against a decoder that is not its source.

Run it through scripts/test/tables. A difference fails unless it is listed with its reason, and so
does a listed one that has gone.
"""

import unicodedata
from itertools import product
from pathlib import Path

import pytest
from decoders import glibc, icu, perl, python, recode

TABLES = Path(__file__).parents[2] / "crates/warcset-charset/data/tables"
DOS_PAGES = [437, 775, 850, 852, 855, 857, 860, 861, 862, 863, 864, 865, 869]
EBCDIC_PAGES = [273, 277, 278, 280, 284, 285, 297, 424, 500, 870, 871, 875, 1026, 1047, 1140]
DECODERS = {
    **{f"IBM{page}": (glibc, f"IBM{page}") for page in DOS_PAGES},
    **{f"IBM{page}": (icu, f"ibm-{page}") for page in EBCDIC_PAGES},
    "ARMSCII-8": (recode, "ARMSCII-8"),
    "CP1125": (glibc, "CP1125"),
    "CSN_369103": (recode, "CSN_369103"),
    "EUC-TW": (icu, "EUC-TW"),
    "GEORGIAN-ACADEMY": (recode, "Georgian-Academy"),
    "GEORGIAN-PS": (recode, "Georgian-PS"),
    "IBM037": (icu, "ibm-37"),
    "IBM720": (icu, "ibm-720"),
    "IBM737": (glibc, "CP737"),
    "IBM880": (icu, "ibm-1025"),
    "ISO-IR-111": (recode, "ECMA-cyrillic"),
    "JOHAB": (glibc, "JOHAB"),
    "KOI8-T": (python, "koi8_t"),
    "MAC-ARABIC": (perl, "MacArabic"),
    "MAC-CENTRALEUROPE": (icu, "x-mac-ce"),
    "MAC-CROATIAN": (perl, "MacCroatian"),
    "MAC-GREEK": (icu, "x-mac-greek"),
    "MAC-ICELANDIC": (perl, "MacIcelandic"),
    "MAC-ROMANIAN": (perl, "MacRomanian"),
    "MAC-TURKISH": (icu, "x-mac-turkish"),
    "PT154": (python, "ptcp154"),
    "RK1048": (python, "kz1048"),
    "TCVN3": (recode, "TCVN"),
    "TCVN5712": (recode, "TCVN"),
    "VISCII": (perl, "viscii"),
    "VPS": (recode, "VPS"),
}
TAMIL = ["TAB", "TAM", "TSCII"]
UNCHECKED = {
    "ARMSCII-8-FONT": "a layout of fonts, which no decoder has",
    "Big5-UAO": "only the uao package, its source, has it",
    "EUC-JP-MS": "only glibc, its source, has it",
    "GEORGIAN-NUSX": "a layout of fonts, which no decoder has",
    "ISCII": "it was compared with ICU as it was written, so ICU is not independent of it",
    "ISO-8859-9E": "only glibc, its source, has it",
    "MNS4330": "no decoder has it",
    "TATAR-CYR": "only libX11, its source, has it",
    "TCVN3-CAPS": "a layout of fonts, which no decoder has",
    "VNI": "recode's VNI has VISCII's letters at most bytes, and is not this encoding",
}
NO_DELETE = {"7F": "Perl's Mac tables leave out DEL"}
# Byte sequences in hex, and why they differ.
DIFFERENCES = {
    "ARMSCII-8": {"A1 A2 AD FE FF": "recode has another edition's signs; the letters agree"},
    "EUC-TW": {
        "A1A6 A1B6 A1B8 A1B9 A1EA A1EB A2C2 A2C3 A2D3 A2D4 A2DD A2DE A4BF": (
            "editions of CNS 11643's mapping choose different look-alikes for these signs"
        ),
        "8EA3E4DF 8EA3E4ED 8EA3E5C2 8EA3E5CC 8EA3E5DB 8EA3E6B1 8EA3E6F0 8EA3E6F7 8EA4A6A5": (
            "ICU leaves these unmapped"
        ),
        "8EA4A4EC 8EA4A6B9 8EA4C2FA": "ICU maps these to variants in the Basic Multilingual Plane",
    },
    "IBM1026": {"9A": "ICU has the Turkish lira sign of 2012 in place of ª"},
    "IBM424": {"B3 BC": "look-alikes: ICU has a bullet and an overline, we a dot and a macron"},
    "IBM720": {
        "1A 1C 7F": "IBM's tables rotate three controls",
        "80 81 84 86 8D 8E 8F 90": "unassigned, and read as controls",
    },
    "IBM880": {"6A E1": "the nearest that ICU has is the successor, with | and § for ¦ and ¤"},
    "JOHAB": {
        "5C": "glibc has the won sign; markup and scripts need the backslash",
        "8441 8442 8443 8445 8448 8449 8451 8453 8455 8456 8457 8458 8459 845A 845B 845C 845D": (
            "the filler and lone final consonants, which glibc refuses"
        ),
    },
    "MAC-ARABIC": {
        "20 21 22 23 24 26 27 28 29 2A 2B 2D 2E 2F 3A 3C 3D 3E 5B 5C 5D 5E 5F 7B 7C 7D": (
            "Perl leaves out the left-to-right copies of ASCII's signs"
        ),
        **NO_DELETE,
    },
    "MAC-CROATIAN": NO_DELETE,
    "MAC-ICELANDIC": NO_DELETE,
    "MAC-ROMANIAN": NO_DELETE,
    "TAB": {"C3 82 83 84 85 86 88 89 96 97 98": "Open-Tamil adds Tamil numerals, one at கூ's byte"},
    "TAM": {
        "83": "not settled: Open-Tamil has ங், and Padma a quotation mark",
        "AAEB5CF7 AAF7A3": "slips in Open-Tamil: a stray backslash, and a lost vowel sign",
    },
    "TCVN3": {
        "01 02 04 05 06 11 12 13 14 15 16 17 AF BA BF C0 C1 C2 C3 C4 C5 CD D9 DA DB E0 F0 FF": (
            "capitals of TCVN 5712 that its subset TCVN3 lacks"
        ),
        "B0 B1 B2 B3 B4": "TCVN 5712's combining tones, which TCVN3 lacks",
        bytes(range(0x80, 0xA0)).hex(" ").upper(): "the same; pages have Windows' signs here",
    },
    "TSCII": {"A687C7": "Open-Tamil writes the au length mark with its look-alike, ள"},
    "VPS": {"91 92 99 A0 DF E7 EE F6 FC": "recode lacks Ỗ, and what VPS keeps of windows-1252"},
}


def table(name):
    """NUL is left out, as it parts the sequences that a decoder is given."""
    texts = {bytes([byte]): chr(byte) for byte in range(0x80)}
    for line in (TABLES / f"{name}.tsv").read_text().splitlines():
        key, points = line.split("\t")
        text = "".join(chr(int(point, 16)) for point in points.split())
        texts[bytes.fromhex(key)] = text.replace("\ufffd", "")
    del texts[b"\0"]
    return texts


def longest_match(texts, key):
    if not key:
        return ""
    length = next((n for n in range(len(key), 0, -1) if key[:n] in texts), 1)
    return texts.get(key[:length], "") + longest_match(texts, key[length:])


def assert_differences_are_listed(name, ours, theirs):
    def nfc(text):
        return unicodedata.normalize("NFC", text)

    found = {
        key.hex().upper(): (ours.get(key, ""), text)
        for key, text in theirs.items()
        if nfc(ours.get(key, "")) != nfc(text)
    }
    listed = {key for keys in DIFFERENCES.get(name, {}) for key in keys.split()}
    assert {key: pair for key, pair in found.items() if key not in listed} == {}
    assert listed - set(found) == set()


def test_every_table_is_checked_or_has_a_reason():
    names = {path.stem for path in TABLES.glob("*.tsv")}
    assert names - {*DECODERS, *TAMIL, *UNCHECKED} == set()


@pytest.mark.parametrize("name", DECODERS)
def test_table_agrees_with_another_decoder(name):
    ours = table(name)
    if max(map(len, ours)) == 1 or name.startswith("TCVN"):
        keys = sorted({*ours, *map(bytes, product(range(1, 256)))})
    else:
        # ICU refuses the long form of EUC-TW's first plane, which has its own test.
        keys = [key for key in ours if len(key) < 4 or key[1] != 0xA1]
    decoder, their_name = DECODERS[name]
    assert_differences_are_listed(
        name, ours, dict(zip(keys, decoder(their_name, keys), strict=True))
    )


def test_both_forms_of_the_first_plane_of_euc_tw_agree():
    ours = table("EUC-TW")
    long = {key[2:]: text for key, text in ours.items() if key.startswith(b"\x8e\xa1")}
    assert long == {key: text for key, text in ours.items() if len(key) == 2}


@pytest.mark.parametrize("name", TAMIL)
def test_tamil_table_agrees_with_open_tamil(name):
    from tamil.txt2unicode import encode2utf8

    def glyph_bytes(glyphs):
        return bytes(ord(c) if ord(c) < 256 else c.encode("cp1252")[0] for c in glyphs)

    syllables = getattr(encode2utf8, f"{name.lower()}2utf8")
    # One entry is a character of no code page.
    theirs = {glyph_bytes(key): text for key, text in syllables.items() if key != "∙"}
    texts = table(name)
    assert_differences_are_listed(name, {key: longest_match(texts, key) for key in theirs}, theirs)
