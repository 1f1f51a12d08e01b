"""Real files of all kinds, from Debian's packages, in two sets.

Repair is worked on with the `open` set. The `sealed` set is only for the final figure.
"""

import gzip
import hashlib
import os
import subprocess
import tarfile
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "warcset" / "sound-files"
SETS = ("open", "sealed")
# No package outweighs the others. Plain ASCII, which only a font can spoil, gets less room.
MOST_FILES = 2500
MOST_ASCII_FILES = 600
MOST_FILES_OF_A_TRANSLATION = 500
# A longer file, such as a word list, is cut at a line's end.
MOST_BYTES = 100_000
BINARY_SUFFIXES = {".png", ".jpg", ".gif", ".pdf", ".mo", ".ogg", ".wav", ".so", ".vo", ".elc"}


def text_files(deb: Path) -> Iterator[tuple[str, bytes]]:
    command = ["dpkg-deb", "--fsys-tarfile", str(deb)]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE) as unpacking,
        tarfile.open(fileobj=unpacking.stdout, mode="r|", bufsize=1 << 18) as tar,
    ):
        for member in tar:
            path = PurePosixPath(member.name)
            if path.suffix in BINARY_SUFFIXES or not member.isfile():
                continue
            with suppress(OSError, EOFError, zlib.error):
                if file := tar.extractfile(member):
                    is_packed = path.suffix == ".gz"
                    data = (gzip.GzipFile(fileobj=file) if is_packed else file).read(MOST_BYTES)
                    if len(data) == MOST_BYTES:
                        data = data[: data.rfind(b"\n") + 1]
                    if data and b"\0" not in data:
                        yield str(path.with_suffix("") if is_packed else path), data


def unpack(package: str, folder: Path, seen: set[bytes]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        command = ["apt-get", "download", "-qq", package]
        subprocess.run(command, cwd=scratch, check=True, stderr=subprocess.DEVNULL)
        files = list(text_files(next(Path(scratch).glob("*.deb"))))
    files.sort(key=lambda file: zlib.crc32(file[0].encode(errors="replace")))
    is_translation = package.startswith(("libreoffice-help-", "manpages-", "gimp-help-"))
    room = {False: MOST_FILES_OF_A_TRANSLATION if is_translation else MOST_FILES}
    room[True] = MOST_ASCII_FILES // (6 if is_translation else 1)
    folder.mkdir(parents=True, exist_ok=True)
    for name, data in files:
        digest = hashlib.sha1(data).digest()
        if room[data.isascii()] and digest not in seen:
            room[data.isascii()] -= 1
            seen.add(digest)
            (folder / "_".join(name.split("/")[3:] or name.split("/"))[-200:]).write_bytes(data)


def fetch(name: str) -> Path:
    """The folder of a set, with one folder in it for each package."""
    folder, done = CACHE / name, CACHE / f"{name}.done"
    if not done.exists():
        seen: set[bytes] = set()
        packages = Path(__file__).with_name(f"packages-{name}.txt").read_text().splitlines()[1:]
        for package in packages:
            unpack(package, folder / package, seen)
        done.touch()
    return folder
