"""Cleans up typed messages and search queries."""

import re
import unicodedata

from fliperama.contracts.chat import MAX_MESSAGE_LENGTH, MAX_SEARCH_LENGTH
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.text import folded

CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]")
DIRECTION_OVERRIDES = re.compile("[\u202a-\u202e\u2066-\u2069]")


def clean_message(typed: str) -> str:
    """Make it one line, or refuse it if blank or too long. Joiners stay, for Persian and emoji."""
    line = DIRECTION_OVERRIDES.sub("", CONTROLS.sub(" ", typed)).strip()
    if len(line) > MAX_MESSAGE_LENGTH or all(_is_blank(character) for character in line):
        raise Refusal(Reason.MESSAGE_LENGTH)
    return line


def search_words(typed: str) -> set[str]:
    return set(folded(CONTROLS.sub(" ", typed[:MAX_SEARCH_LENGTH])).split())


def _is_blank(character: str) -> bool:
    return unicodedata.category(character) in ("Cf", "Zs")
