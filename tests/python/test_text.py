import gzip
import pickle

import pytest
import warcset
from conftest import RUSSIAN

PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"


def test_a_false_label_is_the_browsers_answer_alone():
    decision = warcset.detect(RUSSIAN.encode("cp866"), content_type="text/html; charset=latin1")
    assert (decision.charset, decision.browser_charset) == ("IBM866", "windows-1252")
    assert (decision.verdict, decision.browser_is_right) == ("contradicted", False)
    assert pickle.loads(pickle.dumps(decision)) == decision


def test_the_url_gives_the_tld():
    assert warcset.detect(b"\xe0", url="http://a.ru/").tld_mode == "Cyrillic"


@pytest.mark.parametrize("kind", [bytes, bytearray, memoryview])
def test_any_bytes_are_taken(kind):
    assert warcset.decode(kind(RUSSIAN.encode("cp866"))) == RUSSIAN


@pytest.mark.parametrize("data", ["text", 5, None])
def test_what_is_not_bytes_is_refused(data):
    with pytest.raises(TypeError):
        warcset.detect(data)


def test_binary_data_has_no_text():
    assert warcset.detect(PNG).charset is None
    assert warcset.chardet.detect(PNG) == {
        "encoding": None,
        "confidence": 0.0,
        "language": None,
        "mime_type": "image/png",
    }
    with pytest.raises(ValueError, match="image/png"):
        warcset.decode(PNG)
    assert warcset.decode(PNG, charset="latin1").startswith("‰PNG")


def test_an_unknown_charset_is_a_lookup_error():
    with pytest.raises(LookupError, match="klingon"):
        warcset.decode(b"a", charset="klingon")


def test_a_text_past_the_payload_limit_is_not_cut():
    data = b"a" * (64 << 20) + "é".encode()
    assert warcset.decode(data)[-2:] == "aé"


@pytest.mark.parametrize(
    "wrap", [gzip.compress, lambda it: b"%x\r\n%b\r\n0\r\n\r\n" % (len(it), it)]
)
def test_a_responses_body_loses_its_undeclared_wrappers(wrap):
    body = wrap(RUSSIAN.encode("cp1251"))
    assert warcset.detect(body, content_type="text/plain").charset == "windows-1251"
    assert warcset.decode(body, content_type="text/plain") == RUSSIAN
    assert warcset.decode(body, content_type="text/plain", charset="cp1251") == RUSSIAN


@pytest.mark.parametrize("charset", [None, "utf-8"])
def test_a_body_that_unpacks_past_the_limit_is_refused(charset):
    with pytest.raises(ValueError, match="payload limit"):
        warcset.decode(gzip.compress(b"a" * (65 << 20)), content_type="text/plain", charset=charset)


def test_repair():
    broken = "<p>Viele Grüße aus Köln".encode().decode("cp1252")
    assert warcset.decode(broken.encode()) == broken
    for charset in (None, "utf-8"):
        repaired = warcset.decode(broken.encode(), charset=charset, repair=True)
        assert repaired == "<p>Viele Grüße aus Köln"
    assert warcset.repair("Un cafÃ© crÃ¨me \udc80") == "Un café crème \udc80"
    assert warcset.repair(RUSSIAN) is RUSSIAN
