#!/usr/bin/env python3
"""Write the byte tables and character references that come from Python, glibc and uao."""

import ctypes
import html.entities
from collections.abc import Callable, Iterable
from itertools import product
from pathlib import Path

import uao

DATA = Path(__file__).parents[2] / "crates/warcset-charset/data"
DOS_PAGES = [437, 720, 737, 775, 850, 852, 855, 857, 860, 861, 862, 863, 864, 865, 869]
MAC_PAGES = ["arabic", "croatian", "greek", "turkish"]
PYTHON = {
    **{f"IBM{page}": f"cp{page}" for page in DOS_PAGES},
    **{f"MAC-{page.upper()}": f"mac_{page}" for page in MAC_PAGES},
    "CP1125": "cp1125",
    "MAC-ICELANDIC": "mac_iceland",
    "MAC-ROMANIAN": "mac_romanian",
    "IBM037": "cp037",
    "IBM273": "cp273",
    "IBM424": "cp424",
    "IBM500": "cp500",
    "IBM875": "cp875",
    "IBM1026": "cp1026",
    "IBM1140": "cp1140",
}
ICONV = ["CSN_369103", "ISO-8859-9E", "ISO-IR-111", "IBM1047"]
ICONV += [f"IBM{page}" for page in (277, 278, 280, 284, 285, 297, 870, 871, 880)]
# Where the source is wrong, by IBM's own tables in ICU. An empty text takes a byte out.
CORRECTIONS = {
    "IBM273": {0xBC: "¯"},
    "IBM278": {0x71: "\\", 0xE0: "É"},
    "IBM285": {0xA1: "¯"},
    # Unassigned. A byte below 80 that a table leaves out would be read as ASCII.
    "IBM424": dict.fromkeys(b"\x70\x72\x73\x75\x76\x77", "\ufffd"),
    "IBM870": {0xB0: "˙"},
    "IBM871": {0x4A: "Þ", 0xC0: "þ"},
    "IBM875": dict.fromkeys(b"\xdc\xe1\xec\xed\xfc\xfd", ""),
    # Gaps, filled from its successor, IBM1025.
    "IBM880": dict(
        zip(b"\x41\x45\x55\x64\x73\x74\x79\xa1\xc0\xd0", "\xa0єўЄ\xadЎ`~{}", strict=True)
    ),
}
ROW = range(0xA1, 0xFF)
Decode = Callable[[bytes], str]


def python(codec: str) -> Decode:
    def decode(key: bytes) -> str:
        text = key.decode(codec, "replace")
        return "" if "\ufffd" in text else text

    return decode


def iconv(name: str) -> Decode:
    libc = ctypes.CDLL(None)
    libc.iconv_open.restype = ctypes.c_void_p
    converter = ctypes.c_void_p(libc.iconv_open(b"UTF-8", name.encode()))

    def decode(key: bytes) -> str:
        output = ctypes.create_string_buffer(16)
        source, target = ctypes.c_char_p(key), ctypes.cast(output, ctypes.c_char_p)
        left, room = ctypes.c_size_t(len(key)), ctypes.c_size_t(len(output))
        failed = libc.iconv(converter, *map(ctypes.byref, (source, left, target, room)))
        return "" if failed else output.raw[: len(output) - room.value].decode()

    return decode


def write(name: str, decode: Decode, keys: Iterable[Iterable[int]]) -> None:
    corrections = {bytes([byte]): text for byte, text in CORRECTIONS.get(name, {}).items()}
    texts = ((key, corrections.get(key, decode(key))) for key in map(bytes, keys))
    lines = [
        f"{key.hex().upper()}\t{' '.join(f'{ord(c):04X}' for c in text)}\n"
        for key, text in texts
        if text and text.encode() != key
    ]
    (DATA / "tables" / f"{name}.tsv").write_text("".join(lines))


def write_references() -> None:
    known = html.entities.html5
    rows = [["name", "code_point", "second_code_point", "semicolon"]]
    for name in sorted(name[:-1] for name in known if name.endswith(";")):
        first, second, *_ = [f"{ord(c):04X}" for c in known[f"{name};"]] + [""]
        rows.append([name, first, second, "optional" if name in known else ""])
    (DATA / "references.tsv").write_text("".join("\t".join(row).rstrip() + "\n" for row in rows))


def main() -> None:
    for name, codec in PYTHON.items():
        write(name, python(codec), product(range(256)))
    for name in ICONV:
        write(name, iconv(name), product(range(256)))
    write("JOHAB", python("johab"), product(range(0x84, 0xFA), range(0x31, 0xFF)))
    planes = product([0x8E], range(0xA1, 0xA8), ROW, ROW)
    write("EUC-TW", iconv("EUC-TW"), [*product(ROW, ROW), *planes])
    write(
        "EUC-JP-MS", iconv("EUC-JP-MS"), [*product([0x8E, *ROW], ROW), *product([0x8F], ROW, ROW)]
    )
    uao.register_uao()
    write(
        "Big5-UAO",
        python("big5-uao"),
        sorted(code.to_bytes(2) for code in uao.b2u_table if code > 0xFF),
    )
    write_references()


if __name__ == "__main__":
    main()
