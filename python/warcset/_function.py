"""A Python function as a detector: its hints, its time limit and its faults."""

import ctypes
import inspect
import sys
import threading
import time
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

Detector = Callable[..., str | Mapping[str, Any] | None]

_HINTS = ("content_type", "tld")


class Reply(NamedTuple):
    encoding: str = ""
    confidence: float | None = None
    seconds: float = 0.0
    error: str | None = None
    is_late: bool = False


class Function:
    """Functions that share `turn` run one at a time: none need be thread-safe, and none's time
    includes a wait for the GIL while another works."""

    def __init__(self, detect: Detector, turn: threading.Lock) -> None:
        self._detect = detect
        self._turn = turn
        module = getattr(detect, "__module__", None) or type(detect).__module__
        self.command = f"{module}.{getattr(detect, '__qualname__', type(detect).__qualname__)}"
        self.version = getattr(sys.modules.get(module.partition(".")[0]), "__version__", None)
        try:
            self.keywords = [it for it in _HINTS if it in inspect.signature(detect).parameters]
        except ValueError:  # Some compiled functions have no signature.
            self.keywords = []

    def ask(self, body: bytes, content_type: str | None, tld: str | None, limit: float) -> Reply:
        hints = {"content_type": content_type, "tld": tld}
        taken = {keyword: hints[keyword] for keyword in self.keywords}
        replies: list[Reply] = []
        thread = threading.Thread(target=lambda: replies.append(self._call(body, taken)))
        thread.daemon = True
        with self._turn:
            thread.start()
            thread.join(limit)
            if replies and replies[0].seconds <= limit:
                return replies[0]
            if thread.is_alive() and thread.ident:
                # This ends a loop in Python. A call that is stuck in C ends when it comes back.
                ident, stop = ctypes.c_ulong(thread.ident), ctypes.py_object(SystemExit)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ident, stop)
        return Reply(seconds=limit, error=f"no answer in {limit:g}s", is_late=True)

    def _call(self, body: bytes, hints: dict[str, str | None]) -> Reply:
        started = time.perf_counter()
        try:
            reply = _read(self._detect(body, **hints))
        except BaseException as error:  # Even sys.exit() is only this body's fault.
            reply = Reply(error=f"{type(error).__name__}: {error}")
        return reply._replace(seconds=time.perf_counter() - started)


def _read(returned: object) -> Reply:
    name, confidence = returned, None
    if isinstance(returned, Mapping):
        name, confidence = returned["encoding"], returned.get("confidence")
    if not isinstance(name, str | None):
        raise TypeError(f"it gave {type(name).__name__}, not a name, None or a dict")
    # Our own chardet.detect names warcset's codecs so.
    encoding = (name or "").removeprefix("warcset-")
    return Reply(encoding, None if confidence is None else float(confidence))
