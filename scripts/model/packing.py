"""The layout of model.bin, which the charset crate's `model/ngrams.rs` reads in place.

First a little-endian u32 pair (offset, size) for each section, then the sections: one hash table
for each row of languages.tsv, one of all languages' letters, and the table of ASCII trigrams.
"""

import struct
from collections.abc import Mapping, Sequence

from ngrams import Entry

UNITS_PER_NAT = 10
SLOTS_PER_BUCKET = 4
LOAD = 0.45
ASCII_ROWS = 8192


def mix(gram: str) -> int:
    key = 0
    for character in gram:
        key = key << 21 | ord(character)
    product = key * 0x9E3779B97F4A7C15
    return (product ^ product >> 64) & (2**64 - 1)


def units(nats: float) -> int:
    return max(0, min(255, round(nats * UNITS_PER_NAT)))


def hash_table(entries: Mapping[str, Entry]) -> bytes:
    """A slot is a 16-bit fingerprint, a cost and a backoff. A full bucket drops its rarest."""
    buckets: list[list[bytes]] = [[] for _ in range(int(len(entries) / LOAD / 4) + 64)]
    for gram in sorted(entries, key=lambda g: (len(g) > 1, -round(entries[g].weight, 6), g)):
        hashed, entry = mix(gram), entries[gram]
        slot = struct.pack("<HBB", hashed & 0xFFFF | 1, units(entry.cost), units(entry.backoff))
        buckets[(hashed >> 32) * len(buckets) >> 32].append(slot)
    size = 4 * SLOTS_PER_BUCKET
    return b"".join(b"".join(bucket)[:size].ljust(size, b"\0") for bucket in buckets)


def ascii_row(trigram: str) -> int:
    return (mix(trigram) >> 32) % ASCII_ROWS


def join(sections: Sequence[bytes]) -> bytes:
    offset = -(-8 * len(sections) // 64) * 64
    header, start = b"", offset
    for section in sections:
        header += struct.pack("<II", offset, len(section))
        offset += len(section)
    return header.ljust(start, b"\0") + b"".join(sections)
