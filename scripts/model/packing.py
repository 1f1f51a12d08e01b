"""The layout of model.bin, which the charset crate's `model/file.rs` reads in place.

All numbers are little-endian. After the magic come two u32: the format's version, and a hash of the
tags and scripts in languages.tsv. Then a u32 pair (offset, size) for each section, and the
sections: a hash table for each row of languages.tsv, one of all languages' letters, the table of
ASCII trigrams, and the profiles of the Latin script and of the others.
"""

import struct
from collections.abc import Mapping, Sequence

from ngrams import Entry, rows

MAGIC = b"warcsetM"
FORMAT_VERSION = 1
UNITS_PER_NAT = 10
SLOTS_PER_BUCKET = 4
# The share of slots in use: more makes the file smaller, and drops more n-grams from full buckets.
LOAD = 0.45
LANES = 64
ASCII_ROWS = 8192


def key(gram: str) -> int:
    packed = 0
    for character in gram:
        packed = packed << 21 | ord(character)
    return packed


def mix(key: int) -> int:
    product = key * 0x9E3779B97F4A7C15
    return (product ^ product >> 64) & (2**64 - 1)


def units(nats: float) -> int:
    return max(0, min(255, round(nats * UNITS_PER_NAT)))


def hash_table(entries: Mapping[str, Entry]) -> bytes:
    """A slot is a 16-bit fingerprint, a cost and a backoff. A full bucket drops its rarest."""
    buckets: list[list[bytes]] = [[] for _ in range(int(len(entries) / LOAD / 4) + 64)]
    for gram in sorted(entries, key=lambda g: (len(g) > 1, -round(entries[g].weight, 6), g)):
        hashed, entry = mix(key(gram)), entries[gram]
        slot = struct.pack("<HBB", hashed & 0xFFFF | 1, units(entry.cost), units(entry.backoff))
        buckets[(hashed >> 32) * len(buckets) >> 32].append(slot)
    size = 4 * SLOTS_PER_BUCKET
    return b"".join(b"".join(bucket)[:size].ljust(size, b"\0") for bucket in buckets)


def ascii_row(trigram: str) -> int:
    return (mix(key(trigram)) >> 32) % ASCII_ROWS


def lanes(columns: Sequence[Sequence[int]]) -> bytes:
    """Rows of one cost for each language. A spare lane has the highest cost."""
    if len(columns) > LANES:
        raise SystemExit(f"{len(columns)} languages do not fit in {LANES} lanes.")
    return b"".join(bytes(row).ljust(LANES, b"\xff") for row in zip(*columns, strict=True))


def languages_hash() -> int:
    """FNV-1a of the first two cells of each row. The other cells may change without training."""
    hashed = 0x811C9DC5
    for byte in "".join(tag + script for tag, script, *_ in rows("languages.tsv")).encode():
        hashed = (hashed ^ byte) * 0x01000193 % 2**32
    return hashed


def join(sections: Sequence[bytes]) -> bytes:
    """Each section starts on a cache line."""
    header = MAGIC + struct.pack("<II", FORMAT_VERSION, languages_hash())
    start = aligned(len(header) + 8 * len(sections))
    body = b""
    for section in sections:
        header += struct.pack("<II", start + len(body), len(section))
        body += section.ljust(aligned(len(section)), b"\0")
    return header.ljust(start, b"\0") + body


def aligned(size: int) -> int:
    return -(-size // 64) * 64
