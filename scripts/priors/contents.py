"""The kinds of content that make a page hard. Each function gives a page's lines."""

import random
import unicodedata
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from encoders import encode
from material import Language

PRICES = ["{} €", "€{}", "£{}", "¥{}", "{}¢", "{} °C", "{} m²", "{}½", "§ {}", "№ {}", "{}×3"]
NOTICES = ["© {}", "{}®", "{}™", "{} »", "« {} »", "• {}", "{} · {}", "{} – {}", "“{}”", "{}…"]
FRAMES = ["╔═╗║╚╝", "┌─┐│└┘", "┏━┓┃┗┛", "╒═╕│╘╛", "▄▄▄█▀▀"]
ORNAMENTS = [
    "░▒▓█",
    "█▀▄",
    "█▌▐",
    "★☆",
    "■□",
    "◆◇",
    "●○",
    "→←↑↓",
    "①②③④⑤",
    "°º¤ø",
    "·•",
    "¯¨´¸",
    "«»",
]
HALF_WIDTH = {unicodedata.normalize("NFKC", chr(it)): chr(it) for it in range(0xFF65, 0xFFA0)}


class Author(NamedTuple):
    rng: random.Random
    language: Language
    encoding: str
    english: Language
    languages: list[Language]

    def some(self, options: list[str], counts: tuple[int, ...] = (1, 2, 4, 8, 16)) -> list[str]:
        return self.rng.choices(options, k=self.rng.choice(counts))

    def holds(self, text: str) -> bool:
        return encode(text, self.encoding) is not None

    def plain_english(self) -> list[str]:
        return [line for line in self.some(self.english.sentences) if line.isascii()]

    def own_words(self) -> list[str]:
        """A few that are not ASCII."""
        words = [word for word in self.rng.choices(self.language.words, k=60) if not word.isascii()]
        return words[: self.rng.choice((1, 2, 3))]


def prose(author: Author) -> list[str]:
    return author.some(author.language.sentences)


def capitals(author: Author) -> list[str]:
    return [word.upper() for word in author.some(author.language.words, (4, 8, 16, 32))]


def names(author: Author) -> list[str]:
    return author.some(author.language.names)


def words_in_english(author: Author) -> list[str]:
    return [*author.plain_english(), " ".join(["See", *author.own_words(), "for more"])]


def few_words(author: Author) -> list[str]:
    return author.own_words()


def foreign_opening(author: Author) -> list[str]:
    """Words of another language that the encoding happens to hold, and then prose."""
    for other in author.rng.sample(author.languages, len(author.languages)):
        words = [word for word in author.some(other.words, (12, 24)) if not word.isascii()]
        if other is not author.language and len(held := list(filter(author.holds, words))) > 3:
            return [" ".join(held[:8]), *author.some(author.language.sentences, (2, 4, 8))]
    return prose(author)


def prices(author: Author) -> list[str]:
    words = [word for word in author.language.words[:200] if word.isascii()] or author.english.words
    lines = [
        f"{author.rng.choice(words)} {price.format(author.rng.randrange(1, 500))}"
        for price in author.some(PRICES[: author.rng.choice((3, len(PRICES)))], (0, 1, 3))
    ]
    for notice in author.some(NOTICES, (0, 1, 2)):
        lines.append(notice.format(*(word.title() for word in author.rng.sample(words * 2, 2))))
    return lines


def art(author: Author) -> list[str]:
    rng, width = author.rng, author.rng.randrange(4, 40)
    lines = []
    if (frames := list(filter(author.holds, FRAMES))) and rng.random() < 0.7:
        left, rule, right, side, bottom_left, bottom_right = tuple(rng.choice(frames))
        inside = [f"{side} {word:{width}}{side}" for word in author.some(author.english.words)]
        lines = [left + rule * width + right, *inside, bottom_left + rule * width + bottom_right]
    for signs in author.some(list(filter(author.holds, ORNAMENTS)) or ["*"], (1, 2)):
        for _ in range(rng.randrange(1, 5)):
            lines.append("".join(rng.choice(signs + " ") * rng.randrange(1, 6) for _ in range(8)))
    return lines + author.some(author.language.sentences, (0, 0, 1, 2))


@cache
def repertoire(encoding: str) -> str:
    """Letters and signs, with a stretch of the ideographs and of the Korean syllables."""
    ranges = [
        (0xA1, 0x1200),
        (0x2010, 0x2700),
        (0x3041, 0x3100),
        (0x7A00, 0x7D00),
        (0xB000, 0xB300),
    ]
    characters = (chr(code) for first, last in ranges for code in range(first, last))
    return "".join(it for it in characters if not (encode(it, encoding) or b"").isascii())


def chart(author: Author) -> list[str]:
    characters = repertoire(author.encoding)
    start = author.rng.randrange(len(characters))
    run = characters[start : start + author.rng.choice((8, 24, 64))]
    return [author.rng.choice(("", " ", " | ")).join(run), *author.plain_english()[:1]]


def half_width(author: Author) -> list[str]:
    """The katakana words of a text, as pages for Japanese telephones wrote them."""
    text = unicodedata.normalize("NFD", "".join(author.some(author.language.sentences, (8, 16))))
    words = "".join(HALF_WIDTH.get(character, " ") for character in text).split()
    return [word for word in words if len(word) > 2][: author.rng.choice((2, 6, 20))]


# How often each is drawn. Real crawls have far more prose.
KINDS: dict[Callable[[Author], list[str]], int] = {
    prose: 36,
    names: 10,
    prices: 10,
    few_words: 10,
    words_in_english: 8,
    foreign_opening: 8,
    art: 6,
    capitals: 4,
    chart: 3,
    half_width: 1,
}
