"""Sound sentences, from the packages that the model's text comes from."""

import os
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "model"))

import sources

MODEL_TEXT = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "warcset" / "text"


def held_out() -> dict[str, list[str]]:
    """The sentences of each language that the model was not trained on."""
    sources.fetch(MODEL_TEXT)
    tags = {name: "zh-Hans" if tag == "zh" else tag for tag, name in sources.LINGUA.items()}
    return {name: sources.text(MODEL_TEXT, tag)[1] for name, tag in tags.items()}
