import json
import sys

import pytest
import warcset
from conftest import RUSSIAN, record


@pytest.fixture
def evaluate(tmp_path):
    """Scores detectors on two pages in KOI8-R and one in windows-1251."""
    pages = {"http://a.ru/": "koi8-r", "http://b.ru/": "koi8-r", "http://c.com/": "cp1251"}
    archive, labels = tmp_path / "a.warc.gz", tmp_path / "labels.csv"
    archive.write_bytes(b"".join(record(url, RUSSIAN.encode(it)) for url, it in pages.items()))
    labels.write_text("url,encoding\n" + "".join(f"{url},{it}\n" for url, it in pages.items()))
    return lambda detectors, **settings: warcset.evaluate(
        archive, tmp_path / "out", labels=labels, detectors=detectors, **settings
    )


def test_functions_and_commands_are_scored(evaluate, tmp_path):
    detectors = {
        "name": lambda body: "cp1251",
        "dict": warcset.chardet.detect,
        "hinted": lambda body, tld: "koi8-r" if tld == "ru" else "cp1251",
        "command": "echo koi8-r",
    }
    summary = evaluate(detectors, conditions=["bare", "damaged"], truncate=[8])
    scores = summary["detectors"]
    assert [scores[name]["right"] for name in detectors] == [2, 6, 6, 4]
    assert scores["dict"]["calibration"] and scores["hinted"]["hints"] == ["tld"]
    assert summary["versions"]["dict"] == warcset.__version__
    assert summary == json.loads((tmp_path / "out/summary.json").read_text())


def spin(body):
    while True:
        pass


@pytest.mark.parametrize(
    ("detect", "limit", "kind", "cause"),
    [
        (lambda body: 1 / 0, 60, "failed", "ZeroDivisionError"),
        (lambda body: sys.exit(1), 60, "failed", "SystemExit"),
        (lambda body: 866, 60, "failed", "gave int"),
        (lambda body: "klingon", 60, "unknown-name", "klingon"),
        (lambda body: {"encoding": None}, 60, "silent", "named no encoding"),
        (spin, 0.05, "timed-out", "no answer in 0.05s"),
    ],
)
def test_a_fault_is_no_answer(evaluate, detect, limit, kind, cause):
    with pytest.warns(UserWarning, match=cause):
        mine = evaluate({"mine": detect}, time_limit=limit)["detectors"]["mine"]
    assert [(it["kind"], it["cases"]) for it in mine["failures"]] == [(kind, 3)]


def test_a_gate_raises(evaluate):
    with pytest.raises(warcset.GateError, match="2 of 3") as raised:
        evaluate({"mine": lambda body: "koi8-r"}, gate="mine", min_accuracy=0.9)
    assert raised.value.summary["detectors"]["mine"]["right"] == 2
    with pytest.raises(ValueError, match="no detector is named yours"):
        evaluate({}, gate="yours")
