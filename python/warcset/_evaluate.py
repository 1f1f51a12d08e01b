"""Detectors, put through the trials of `warcset eval`."""

import threading
import warnings
from collections.abc import Iterable, Mapping
from typing import Any

from . import _arguments, _damage, _native
from ._arguments import Inputs, Path, Setting
from ._function import Detector, Function


class GateError(AssertionError):
    """`min_accuracy` or `baseline` did not hold. `summary` is what `evaluate` would have given."""

    def __init__(self, summary: dict[str, Any]) -> None:
        super().__init__(summary)
        self.summary = summary

    def __str__(self) -> str:
        return "; ".join(self.summary["failed_gates"])


def evaluate(
    inputs: Inputs,
    output: Path | None,
    *,
    labels: Path | None = None,
    detectors: Mapping[str, Detector | str] | None = None,
    **settings: Setting | float | Iterable[int],
) -> dict[str, Any]:
    """Runs `warcset eval`, and gives what its `--json` prints.

    `detectors` maps names to commands, or to functions from bytes to a name, None, or a dict like
    chardet's. A function with a parameter `content_type` or `tld` gets that hint. One that raises
    or passes `time_limit` has given no answer. `settings` are the command's flags, such as
    `conditions=["bare", "damaged"]`, `truncate=[8, 32]` or `gate="mine"`.
    """
    given: dict[str, Any] = {**settings, "labels": labels, "output": output}
    flags, turn = [], threading.Lock()
    functions: list[tuple[str, object]] = []
    for name, detector in (detectors or {}).items():
        if not name or "=" in name:
            raise ValueError(f"a detector cannot be named {name!r}")
        if isinstance(detector, str):
            flags.append(f"--detector={name}={detector}")
            continue
        functions.append((name, function := Function(detector, turn)))
        if function.version:
            flags.append(f"--detector-version={name}={function.version}")
    summary = _native.evaluate(
        _arguments.inputs(inputs), flags + _arguments.flags(given), functions
    )
    for outcome in summary["troubled"]:
        name = outcome["warc_filename"]
        _damage.report("warn", f"{name}: {outcome['status']}: {outcome['message']}", name)
    for warning in summary["warnings"]:
        warnings.warn(_native.printable(warning), stacklevel=2)
    if summary["failed_gates"]:
        raise GateError(summary)
    return summary
