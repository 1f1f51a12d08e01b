import re

import pytest
from conftest import ROOT

PAGES = ["README.md", "docs/python.md"]
EXAMPLES = {
    f"{page}-{number}": code
    for page in PAGES
    for number, code in enumerate(
        re.findall("```python\n(.*?)```", (ROOT / page).read_text(), re.S)
    )
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_runs_and_prints_what_it_says(name, tmp_path, monkeypatch, capsys):
    (tmp_path / "datasets").symlink_to(ROOT / "datasets")
    monkeypatch.chdir(tmp_path)
    exec(EXAMPLES[name], {})
    promised = re.findall(r"^print\(.*\)  # (.*)", EXAMPLES[name], re.M)
    printed = capsys.readouterr().out.splitlines()
    assert promised and set(promised) <= set(printed)
