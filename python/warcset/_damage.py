"""What is said when part of an archive is lost."""

import sys
import warnings
from typing import Literal

from . import _native

OnDamage = Literal["warn", "raise"]


class _Damage(Exception):
    """The attributes are the columns of `problems`. Positions are None for a whole input."""

    def __init__(
        self,
        message: str,
        warc_filename: str | None = None,
        kind: str | None = None,
        start_offset: int | None = None,
        skipped_bytes: int | None = None,
    ) -> None:
        super().__init__(message)
        self.warc_filename = warc_filename
        self.kind = kind
        self.start_offset = start_offset
        self.skipped_bytes = skipped_bytes


class DamageWarning(_Damage, UserWarning):
    """Part of an archive was lost or is suspect, and reading went on after it."""


class DamageError(_Damage):
    """The same, with `on_damage="raise"`."""


def check(on_damage: str) -> None:
    if on_damage not in ("warn", "raise"):
        raise ValueError(f'on_damage is "warn" or "raise", not {on_damage!r}')


def report(
    on_damage: OnDamage,
    message: str,
    name: str | None = None,
    kind: str | None = None,
    offset: int | None = None,
    length: int | None = None,
) -> None:
    facts = (_native.printable(message), name, kind, offset, length)
    if on_damage == "raise":
        raise DamageError(*facts)
    frame = sys._getframe()
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
    # Without a registry Python shows it each time, and not only when an archive is first read.
    warnings.warn_explicit(
        DamageWarning(*facts),
        DamageWarning,
        frame.f_code.co_filename,
        frame.f_lineno,
        frame.f_globals.get("__name__", __package__),
    )
