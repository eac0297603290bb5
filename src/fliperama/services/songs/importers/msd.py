"""Splits a StepMania file into its `#NAME:value;` tags."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from fliperama.contracts.song_faults import BadSong, SongFault
from fliperama.services.songs.importers.limits import MAX_LINES, MAX_TAGS

COMMENT = re.compile(r"(?<!\\)//[^\n]*+")
# A value ends at a semicolon or, where that was forgotten, at a line that starts with a tag.
TAG = re.compile(r"#([^:;#\n]*+):((?:[^;\\\n]++|\\.|\n(?![ \t]*+#))*+)(;?)", re.DOTALL)
FIELD = re.compile(r"((?:[^:\\]++|\\.)*+):", re.DOTALL)
ESCAPE = re.compile(r"\\([\\:;#/=])")
MAX_TEXT_LENGTH = 2_000


class MsdTag(NamedTuple):
    name: str
    value: str
    is_open: bool
    """The file ends inside it."""


def tags(text: str) -> Iterator[MsdTag]:
    if text.count("//") > MAX_LINES:
        raise BadSong(SongFault.TOO_MANY_LINES, str(MAX_LINES))
    text = COMMENT.sub("", text)
    for count, found in enumerate(TAG.finditer(text)):
        if count == MAX_TAGS:
            raise BadSong(SongFault.TOO_MANY_TAGS, str(MAX_TAGS))
        is_open = not found[3] and found.end() == len(text)
        yield MsdTag(found[1].strip().upper(), found[2], is_open)


def fields(value: str, count: int) -> list[str]:
    """At most `count` of them. The last takes the rest."""
    parts: list[str] = []
    at = 0
    while len(parts) < count - 1 and (found := FIELD.match(value, at)):
        parts.append(found[1])
        at = found.end()
    return [*parts, value[at:]]


def plain(value: str) -> str:
    """A backslash that escapes nothing stays, since it is most likely part of a path."""
    return ESCAPE.sub(r"\1", value[:MAX_TEXT_LENGTH].strip())
