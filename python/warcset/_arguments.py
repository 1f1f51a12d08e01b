"""Python's arguments as those of `warcset scan`, which checks them."""

import os
from collections.abc import Iterable, Mapping

Path = str | os.PathLike[str]
Inputs = Path | Iterable[Path]
Setting = bool | int | Path | Iterable[str] | None

_URLS = ("http://", "https://", "s3://")
# The flags that take a path, each with the value that is none.
_PATH_FLAGS = {
    "--base": "none",
    "--config": None,
    "--headers-from": None,
    "--inputs-from": "-",
    "--overrides": "none",
}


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


def working_folder() -> str | None:
    """None if it has been removed, which absolute paths outlive."""
    try:
        return os.getcwd()
    except FileNotFoundError:
        return None


def anchored(folder: str, names: list[str], words: list[str]) -> tuple[list[str], list[str]]:
    """Inputs and flags that mean anywhere what the given ones mean in `folder`."""

    def path(name: str) -> str:
        return name if name.lower().startswith(_URLS) else os.path.join(folder, name)

    pairs = [word.partition("=")[::2] for word in words]
    given = dict(pairs)
    # A list's entries are relative to the base, or else to the working folder.
    if "--inputs-from" in given and given.get("--base", "none") == "none":
        pairs = [*(pair for pair in pairs if pair[0] != "--base"), ("--base", folder)]
    return [path(name) for name in names], [
        f"{flag}={path(value) if _PATH_FLAGS.get(flag, value) != value else value}"
        for flag, value in pairs
    ]
