"""Other projects' decoders, each as a function from byte sequences to their texts.

A sequence that a decoder refuses gives an empty text.
"""

import subprocess
from collections.abc import Callable, Sequence

Decoder = Callable[[str, Sequence[bytes]], list[str]]
PERL = "use Encode; undef $/; print encode('UTF-8', decode($ARGV[0], <STDIN>))"


def through(command: list[str], keys: Sequence[bytes]) -> list[str]:
    """One process decodes all, with NUL between them. Spaces end any sequence that is cut short."""
    padding = b"   " if any(len(key) > 1 for key in keys) else b""
    joined = b"".join(key + padding + b"\0" for key in keys)
    output = subprocess.run(command, input=joined, stdout=subprocess.PIPE, check=False).stdout
    texts = output.decode(errors="replace").split("\0")[:-1]
    assert len(texts) == len(keys), f"{command} gave {len(texts)} texts for {len(keys)} sequences"
    texts = [text.rstrip(" ") or text[:-3] if padding else text for text in texts]
    return ["" if "\ufffd" in text else text for text in texts]


def glibc(name: str, keys: Sequence[bytes]) -> list[str]:
    return through(["iconv", "-c", "-f", name, "-t", "UTF-8"], keys)


def icu(name: str, keys: Sequence[bytes]) -> list[str]:
    texts = through(["uconv", "--from-callback", "escape-c", "-f", name, "-t", "UTF-8"], keys)
    return ["" if "\\x" in text else text for text in texts]


def recode(name: str, keys: Sequence[bytes]) -> list[str]:
    """It stops at the first byte that it refuses, so each gets a process."""
    command = ["recode", "--strict", f"{name}/..UTF-8"]
    runs = (subprocess.run(command, input=key, capture_output=True, check=False) for key in keys)
    return [run.stdout.decode() for run in runs]


def perl(name: str, keys: Sequence[bytes]) -> list[str]:
    return through(["perl", "-e", PERL, name], keys)


def python(name: str, keys: Sequence[bytes]) -> list[str]:
    texts = (key.decode(name, "replace") for key in keys)
    return ["" if "\ufffd" in text else text for text in texts]
