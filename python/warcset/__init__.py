"""The right text for every capture in a web archive.

>>> import warcset
>>> warcset.decode(b"Gr\\xfc\\xdfe aus K\\xf6ln")
'Grüße aus Köln'
"""

from . import _native, chardet, duckdb
from ._archives import Batches, batches, read, scan
from ._damage import DamageError, DamageWarning
from ._evaluate import GateError, evaluate
from ._rows import Candidate, Capture, Decision
from ._text import decode, detect, repair

__version__: str = _native.VERSION

__all__ = [
    "Batches",
    "Candidate",
    "Capture",
    "DamageError",
    "DamageWarning",
    "Decision",
    "GateError",
    "batches",
    "chardet",
    "decode",
    "detect",
    "duckdb",
    "evaluate",
    "read",
    "repair",
    "scan",
]
