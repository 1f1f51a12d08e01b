"""Python's arguments as those of `warcset scan`, which checks them."""

import os
from collections.abc import Iterable, Mapping

Path = str | os.PathLike[str]
Inputs = Path | Iterable[Path]
Setting = bool | int | Path | Iterable[str] | None

_URLS = ("http://", "https://", "s3://")


def inputs(given: Inputs) -> list[str]:
    several = [given] if isinstance(given, str | bytes | os.PathLike) else given
    names = [os.fsdecode(name) for name in several]
    for name in names:
        if not name.lower().startswith(_URLS):
            os.stat(name)  # Raises FileNotFoundError, with its errno and filename.
    return names


def flags(settings: Mapping[str, Setting]) -> list[str]:
    """`no_detect=True` is `--no-detect=true`, and a list gives a flag for each of its items."""
    words = []
    for key, value in settings.items():
        flag = "--" + key.replace("_", "-")
        if isinstance(value, bool):
            words.append(f"{flag}={str(value).lower()}")
        elif isinstance(value, str | bytes | os.PathLike):
            words.append(f"{flag}={os.fsdecode(value)}")
        elif isinstance(value, Iterable):
            words.extend(f"{flag}={item}" for item in value)
        elif value is not None:
            words.append(f"{flag}={value}")
    return words
