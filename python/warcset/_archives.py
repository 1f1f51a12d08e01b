"""Archives as captures, as Arrow batches and as tables."""

import os
from collections.abc import Iterator
from typing import Any, Literal

from . import _arguments, _damage, _native
from ._arguments import Inputs, Path, Setting
from ._damage import OnDamage
from ._rows import Capture, capture

TextForm = bool | Literal["full", "visible"]

os.register_at_fork(before=_native.settle)


def read(
    archive: Inputs,
    *,
    repair: bool = False,
    text: TextForm = True,
    on_damage: OnDamage = "warn",
    **settings: Setting,
) -> Iterator[Capture]:
    """Gives the captures of an archive in file order, with the answers of `warcset scan`.

    `archive` is a path, a URL or a folder, or several. `repair` undoes mojibake and font
    encodings in `.text`, and `text="visible"` leaves out markup. Damage gives a DamageWarning
    and reading goes on, or a DamageError with `on_damage="raise"`. `settings` are the flags of
    `warcset scan`, such as `locale="cs"` or `threads=1`.
    """
    return (it for it, _ in read_identified(archive, False, repair, text, on_damage, settings))


def read_identified(
    archive: Inputs,
    identified: bool,
    repair: bool,
    text: TextForm,
    on_damage: OnDamage,
    settings: dict[str, Setting],
) -> Iterator[tuple[Capture, str | None]]:
    """As `read`, and if `identified` with each record's WARC-Identified-Payload-Type."""
    _damage.check(on_damage)
    flags = _reading_flags(text, repair, settings)
    reader = _native.Reader(_arguments.inputs(archive), flags, identified=identified)
    chunks = _chunks(reader, on_damage)
    return ((capture(*parts), mime_type) for chunk in chunks for *parts, mime_type in chunk)


class Batches:
    """What `batches` gives. Each consumer reads the archives from their start."""

    def __init__(
        self, inputs: list[str], flags: list[str], has_text: bool, on_damage: OnDamage
    ) -> None:
        self._inputs = inputs
        self._flags = flags
        self._has_text = has_text
        self._on_damage: OnDamage = on_damage
        self._folder = _arguments.working_folder()

    def __arrow_c_schema__(self) -> object:
        return _native.arrow_schema_capsule(self._has_text)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return _native.arrow_stream_capsule(self._batches(), self._has_text)

    def _batches(self) -> Iterator[_native.Batch]:
        # Opened at the first batch, as a consumer may ask for a stream only to see its schema.
        inputs, flags, origin = self._inputs, self._flags, None
        if self._folder and self._folder != _arguments.working_folder():
            inputs, flags = _arguments.anchored(self._folder, inputs, flags)
            origin = (self._folder, [name for name in inputs if name not in self._inputs])
        reader = _native.Reader(inputs, flags, arrow=True, origin=origin)
        yield from _chunks(reader, self._on_damage)


def batches(
    inputs: Inputs,
    *,
    text: TextForm = False,
    repair: bool = False,
    on_damage: OnDamage = "warn",
    **settings: Setting,
) -> Batches:
    """Gives the rows of `records` as an Arrow stream, for DuckDB, Polars or pyarrow.

    `text=True` or `text="visible"` adds the column `text`. The rest is as for `read`.
    """
    _damage.check(on_damage)
    names, flags = _arguments.inputs(inputs), _reading_flags(text, repair, settings)
    _native.check_arguments(names, flags)
    return Batches(names, flags, bool(text), on_damage)


def scan(inputs: Inputs, output: Path, **settings: Setting) -> dict[str, Any]:
    """Runs `warcset scan`, and gives what its `--json` prints.

    `settings` are its flags, such as `text="visible"` or `force=True`. Each input that was
    damaged or failed gives a DamageWarning, and is listed under "troubled".
    """
    flags = _arguments.flags({**settings, "output": output})
    summary = _native.scan_to(_arguments.inputs(inputs), flags)
    for outcome in summary["troubled"]:
        name = outcome["warc_filename"]
        _damage.report("warn", f"{name}: {outcome['status']}: {outcome['message']}", name)
    return summary


def _reading_flags(text: TextForm, repair: bool, settings: dict[str, Setting]) -> list[str]:
    if "output" in settings:
        raise TypeError("only scan() has an output")
    # The command's parser asks for an output, though nothing is written.
    return _arguments.flags({**settings, "text": text, "repair": bool(repair), "output": "."})


def _chunks(reader: _native.Reader, on_damage: OnDamage) -> Iterator[Any]:
    for chunk, trouble in reader:
        yield chunk
        if isinstance(trouble, OSError):
            # One bad input must not cost the others, but alone it is an ordinary error.
            if reader.inputs == 1 or on_damage == "raise":
                raise trouble
            _damage.report(on_damage, str(trouble))
        elif trouble:
            name, kind, message, offset, length = trouble
            said = f"{name}: {message} ({kind}, {length} bytes at {offset})"
            _damage.report(on_damage, said, name, kind, offset, length)
