import io
import subprocess
import sys

import bs4
import lxml.html
import pytest
import requests
import warcset
from conftest import RUSSIAN, SAMPLE
from warcset import _names, _native, chardet

CP1251 = RUSSIAN.encode("cp1251")
JAPANESE = "図書館は毎日午前九時から午後五時まで開いています。"


def name(data, **keywords):
    return chardet.detect(data, **keywords)["encoding"]


def test_the_name_decodes_the_sample_as_warcset_does():
    bodies = [capture.payload for capture in warcset.read(SAMPLE) if capture.text]
    bodies += [RUSSIAN.encode(codec) for codec in ("utf-8-sig", "utf-16", "utf-32")]
    for body in bodies:
        assert body.decode(name(body), "replace") == warcset.decode(body)
    assert {"utf-8", "UTF-8-SIG", "UTF-16", "Windows-1251", "warcset-TCVN3"} <= {*map(name, bodies)}


def test_only_what_python_lacks_has_a_name_of_warcsets():
    script = """if True:
        import codecs, sys
        for name in sys.argv[1:]:
            try:
                print(name, codecs.lookup(name).name)
            except LookupError:
                pass"""
    names = {it for charset in _native.charsets() for it in _names.of(charset)}
    plain = {it.removeprefix("warcset-") for it in names}
    printed = subprocess.check_output([sys.executable, "-c", script, *plain], text=True)
    known = {line.split()[0] for line in printed.splitlines()}
    assert known == {it for it in names if not it.startswith("warcset-")}


@pytest.mark.parametrize("codec", ["euc-jp", "cp932", "iso-2022-jp"])
def test_lxml_knows_the_name_where_python_maps_a_sign_otherwise(codec):
    data = f"<p>{JAPANESE}〜".encode(codec)
    parser = lxml.html.HTMLParser(encoding=name(data))
    assert lxml.html.fromstring(data, parser=parser).text.startswith(JAPANESE)


def test_under_requests_and_beautiful_soup(monkeypatch):
    data = f"<p>{RUSSIAN}".encode("cp866")
    monkeypatch.setattr(requests.models, "chardet", chardet)
    monkeypatch.setattr(bs4.dammit, "chardet_module", chardet)
    response = requests.Response()
    response.raw = io.BytesIO(data)
    assert response.text == f"<p>{RUSSIAN}"
    for parser in ("lxml", "html.parser"):
        assert bs4.BeautifulSoup(data, parser).p.text == RUSSIAN


def test_it_can_stand_for_the_module():
    script = """if True:
        import sys, warcset
        sys.modules["chardet"] = warcset.chardet
        sys.modules["cchardet"] = None
        import bs4, requests
        assert requests.compat.chardet is bs4.dammit.chardet_module is warcset.chardet"""
    subprocess.run([sys.executable, "-W", "error", "-c", script], check=True)


def test_detect_all_starts_with_detects_answer():
    for data in (CP1251, b"5 \xa4", b"", b"\0\1\2"):
        for results in (chardet.detect_all(data), chardet.detect_all(data, True)):
            assert results[0] == chardet.detect(data)
            assert len({it["encoding"] for it in results}) == len(results)
    assert len(chardet.detect_all(b"5 \xa4", ignore_threshold=True)) > 1


def test_keywords():
    assert name(CP1251, compat_names=False) == "cp1251"
    assert name(CP1251, exclude_encodings=["windows-1251"]) != "Windows-1251"
    assert name(CP1251, include_encodings=["utf-8"]) is None
    assert name(CP1251, include_encodings=["utf-8"], no_match_encoding="utf-8") == "utf-8"
    assert name(b"plain", include_encodings=["koi8-r"]) == "koi8-r"
    dos = RUSSIAN.encode("cp866")
    assert name(dos, encoding_era=chardet.EncodingEra.DOS) == "IBM866"
    assert name(dos, encoding_era=chardet.EncodingEra.MODERN_WEB) != "IBM866"
    assert (name(b""), name(b"", empty_input_encoding="ascii")) == ("utf-8", "ascii")
    for bad in ({"max_bytes": 0}, {"include_encodings": ["klingon"]}):
        with pytest.raises(ValueError):
            name(CP1251, **bad)


def test_a_cut_is_no_evidence():
    assert name(b"a" * 300_000 + CP1251) == "Windows-1251"
    assert (name(b"abc"), name(b"abc", max_bytes=2)) == ("ascii", "utf-8")
    assert name(RUSSIAN.encode(), max_bytes=9) == "utf-8"


def test_universal_detector():
    detector = chardet.UniversalDetector(max_bytes=len(CP1251))
    detector.feed(CP1251[:5])
    assert not detector.done and detector.result["encoding"] is None
    detector.feed(bytearray(CP1251[5:]) + b"\0" * 99)
    assert detector.done and detector.close() == detector.result == chardet.detect(CP1251)
    with pytest.raises(ValueError, match="reset"):
        detector.feed(b"a")
    detector.reset()
    detector.feed(b"a")
    assert detector.close()["encoding"] == "ascii"
