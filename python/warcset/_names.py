"""The names by which Python, and where it can be helped iconv and lxml too, know an encoding."""

import codecs
from collections import Counter
from functools import cache

from . import _codecs

# The Encoding Standard's encodings are supersets, which Python knows by other names. They are spelt
# as chardet spells them, unless only another spelling is known to iconv.
_SPELLINGS = {
    "US-ASCII": ["ascii"],
    "UTF-8": ["utf-8", "UTF-8-SIG"],
    "UTF-16LE": ["UTF-16LE", "UTF-16"],
    "UTF-16BE": ["UTF-16BE", "UTF-16"],
    "UTF-32LE": ["UTF-32LE", "UTF-32"],
    "UTF-32BE": ["UTF-32BE", "UTF-32"],
    "Shift_JIS": ["CP932", "SHIFT_JIS"],
    "EUC-JP": ["EUC-JP", "EUC-JISX0213"],
    "EUC-KR": ["CP949", "EUC-KR"],
    "GBK": ["GB18030", "GBK"],
    "gb18030": ["GB18030"],
    "Big5": ["CP950", "Big5-HKSCS", "Big5"],
    "ISO-2022-JP": ["ISO-2022-JP", "ISO-2022-JP-2", "ISO-2022-JP-EXT", "ISO-2022-JP-3"],
    "ISO-8859-8-I": ["ISO-8859-8"],
    "windows-874": ["CP874"],
    "windows-1252": ["Windows-1252", "ISO-8859-1"],
    "windows-1254": ["Windows-1254", "ISO-8859-9"],
    "macintosh": ["MacRoman"],
    "x-mac-cyrillic": ["MacCyrillic"],
    "MAC-CENTRALEUROPE": ["MacCentralEurope"],
    "MAC-GREEK": ["MacGreek"],
    "MAC-ICELANDIC": ["MacIceland"],
    "MAC-TURKISH": ["MacTurkish"],
}


def canonical(name: str) -> str:
    """One name for all of a codec's. Raises LookupError."""
    return codecs.lookup(name).name


@cache
def of(charset: str) -> list[str]:
    """Python's own codecs for it, or else the one that warcset registers."""
    guesses = [charset.replace("windows", "Windows"), charset.replace("IBM", "CP")]
    own = [name for name in guesses if _is_pythons(name)]
    return _SPELLINGS.get(charset) or own[:1] or [_codecs.PREFIX + charset]


def _is_pythons(name: str) -> bool:
    try:
        return not canonical(name).startswith(_codecs.PREFIX)
    except LookupError:
        return False


def closest(names: list[str], data: bytes, text: str) -> str:
    """The first that gives `text`, or else the one that misses the fewest of its characters."""
    if len(names) == 1:
        return names[0]
    readings = {}
    for name in names:
        if (reading := data.decode(name, "replace")) == text:
            return name
        readings[name] = reading
    wanted = Counter(text)

    def distance(name: str) -> int:
        found = Counter(readings[name])
        return (wanted - found).total() + (found - wanted).total()

    return min(names, key=distance)
