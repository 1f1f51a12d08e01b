"""Ask the charset crate what it makes of pages."""

import json
import subprocess
from pathlib import Path
from typing import NamedTuple

from pages import Page

COMMAND = "cargo run --quiet --package warcset-charset --features fit --example weighings"


class Hypothesis(NamedTuple):
    """Its charset is empty for an encoding that no hypothesis has."""

    charset: str
    language: str
    is_right: bool
    fixed_nats: float
    terms: list[tuple[str, float]]


class Answer(NamedTuple):
    charset: str
    is_right: bool
    confidence: float
    hypotheses: list[Hypothesis]


def ask(pages: list[Page], command: str = COMMAND) -> list[Answer]:
    lines = "".join(
        f"{it.tld}\t{it.content_type}\t{it.encoding}\t{it.body.hex()}\n" for it in pages
    )
    root = Path(__file__).parents[2]
    output = subprocess.check_output(command.split(), input=lines, text=True, cwd=root)
    return [
        Answer(charset, is_right, confidence, [Hypothesis(*it) for it in hypotheses])
        for charset, is_right, confidence, hypotheses in map(json.loads, output.splitlines())
    ]
