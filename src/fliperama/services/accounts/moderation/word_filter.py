"""Finds unwanted words in names and messages. `filtered_words.txt` explains the list's format."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from pathlib import Path

from fliperama.contracts.text import INVISIBLE, TO_LATIN, folded, skeleton

STAND_INS = {"a": "4@", "e": "3", "i": "1!|", "l": "1|", "o": "0", "s": "5$", "t": "7", "u": "v"}
LETTER, GAP = r"[^\W\d_]", r"[\W_]"
START, END = f"(?<!{LETTER})", f"(?!{LETTER})"
MIN_SPLIT_LENGTH = 4
"""A shorter word is not looked for in pieces, which are too often words or initials themselves."""


class WordFilter:
    def __init__(self, word_list: str) -> None:
        lines = [line.strip() for line in word_list.splitlines() if skeleton(line.strip("!* "))]
        entries = [line for line in lines if not line.startswith(("#", "!"))]
        allowed = [line[1:] for line in lines if line.startswith("!")]
        self._unwanted = _any_of([pattern for entry in entries for pattern in _patterns(entry)])
        self._allowed = _any_of([_exactly(phrase) for phrase in allowed])

    def finds(self, text: str) -> bool:
        return any(self._spans(text))

    def masked(self, text: str) -> str:
        characters = list(text)
        for start, end in self._spans(text):
            characters[start:end] = "*" * (end - start)
        return "".join(characters)

    def _spans(self, text: str) -> Iterator[tuple[int, int]]:
        """A capital after a small letter may start a new word, as it does in many nicknames."""
        for plain, origins in {_plain(text, splits) for splits in (False, True)}:
            yield from self._spans_in(plain, origins)

    def _spans_in(self, plain: str, origins: tuple[int, ...]) -> Iterator[tuple[int, int]]:
        allowed = [found.span() for found in self._allowed.finditer(plain)]
        for found in self._unwanted.finditer(plain):
            start, end = found.span()
            is_number = any(map(str.isdigit, found[0])) and not any(map(str.isalpha, found[0]))
            if not is_number and not any(a <= start and end <= b for a, b in allowed):
                yield origins[start], origins[end - 1] + 1


@lru_cache(maxsize=2)
def compiled(word_list: str | None) -> WordFilter:
    """The filter for an admin's list or, with None, for the built-in one."""
    return WordFilter(built_in_list() if word_list is None else word_list)


def built_in_list() -> str:
    return Path(__file__).with_name("filtered_words.txt").read_text(encoding="utf-8")


def _plain(text: str, splits_at_capitals: bool) -> tuple[str, tuple[int, ...]]:
    """The text in plain lower-case letters, and where in the text each of its characters was."""
    pieces = []
    for before, character in zip(f" {text}", text, strict=False):
        is_drawn = unicodedata.category(character) != "Cf" and not INVISIBLE.match(character)
        gap = " " if splits_at_capitals and before.islower() and character.isupper() else ""
        pieces.append(gap + folded(character).translate(TO_LATIN) if is_drawn else "")
    return "".join(pieces), tuple(place for place, piece in enumerate(pieces) for _ in piece)


def _patterns(entry: str) -> Iterator[str]:
    word = skeleton(entry.strip("*"))
    before = "" if entry.startswith("*") else START
    after = f"{LETTER}*" if entry.endswith("*") else END
    yield before + _letters(word, gap="") + after
    # In pieces it must be whole words, or "por nada" would start with "porn".
    if len(word) >= MIN_SPLIT_LENGTH:
        yield START + _letters(word, gap=f"{GAP}{{0,3}}?") + END
    elif len(word) > 2:
        yield START + _letters(word, gap=f"{GAP}++") + END


def _letters(word: str, gap: str) -> str:
    """Each letter may be repeated, or be a digit or a sign that stands in for it."""
    runs = []
    for letter, run in groupby(word):
        one = f"[{re.escape(letter + STAND_INS.get(letter, ''))}]"
        runs.append(gap.join([one] * len(list(run))) + "++")
    return gap.join(runs)


def _exactly(phrase: str) -> str:
    return START + f"{GAP}+".join(re.escape(skeleton(word)) for word in phrase.split()) + END


def _any_of(patterns: list[str]) -> re.Pattern[str]:
    return re.compile("|".join(patterns) or "(?!)")
