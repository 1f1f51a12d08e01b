import codecs
import io
import random

import pytest
from warcset import _native


def test_they_fill_pythons_gaps_and_replace_none_of_its_own():
    assert b"\xb2\xb3".decode("ARMSCII-8") == "Աա"
    assert b"\x81".decode("warcset-windows-1252") == "\x81"
    with pytest.raises(UnicodeDecodeError):
        b"\x81".decode("windows-1252")


def test_encoding_is_still_a_lookup_error():
    for error in (LookupError, UnicodeError):
        with pytest.raises(error):
            "a".encode("ARMSCII-8")


def test_files_stream_and_tell_their_place():
    raw = io.BytesIO(b"\xb2\n" * 90_000 + b"\xb3")
    file = io.TextIOWrapper(raw, encoding="ARMSCII-8")
    assert file.readline() == "Ա\n" and raw.tell() < 90_000
    place, rest = file.tell(), file.read()
    file.seek(place)
    assert rest == file.read() == "Ա\n" * 89_999 + "ա"
    raw.seek(0)
    assert list(codecs.getreader("ARMSCII-8")(raw))[-2:] == ["Ա\n", "ա"]


@pytest.mark.parametrize("charset", _native.charsets())
def test_pieces_decode_as_the_whole(charset):
    rng = random.Random(charset)
    for _ in range(10):
        pieces = [rng.randbytes(rng.randrange(9)) + rng.choice([b"", b"\n"]) for _ in range(9)]
        whole = b"".join(pieces).decode(f"warcset-{charset}", "replace")
        assert "".join(codecs.iterdecode(pieces, f"warcset-{charset}", "replace")) == whole


@pytest.mark.parametrize("errors", ["ignore", "surrogateescape", "backslashreplace"])
@pytest.mark.parametrize(
    ("codec", "data"),
    [
        ("utf-8", "é\ufffd".encode() + b"\xff\n\xe2\x82a\xef\xbb\xbf\xc3"),
        ("euc-jp", "日本".encode("euc-jp") + b"\xa4 a\xff"),
        ("iso-2022-jp", b"a\xff" + "日本".encode("iso-2022-jp") + b"\xfeb"),
    ],
)
def test_error_handlers_act_as_in_pythons_own(codec, data, errors):
    assert data.decode(f"warcset-{codec}", errors) == data.decode(codec, errors)


def test_a_true_replacement_character_is_no_fault():
    data = "a\ufffd".encode("utf-16-le") + b"\0\xdcb\0"
    assert data.decode("warcset-utf-16le", "ignore") == "a\ufffdb"


def test_strict_says_where_bytes_are_malformed():
    with pytest.raises(UnicodeDecodeError) as caught:
        "éé".encode().replace(b"\xa9", b"\xa9\xff").decode("warcset-utf-8")
    assert (caught.value.start, caught.value.end) == (2, 3)
