"""A short piece of music, as notes. Its first beat starts a bar."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

BARS = 16
KICK_KEY, SNARE_KEY = 36, 38
"""Drums have the keys of General MIDI."""


class Role(StrEnum):
    KICK = "kick"
    SNARE = "snare"
    PERCUSSION = "percussion"
    BASS = "bass"
    CHORDS = "chords"
    LEAD = "lead"


DRUMS = (Role.KICK, Role.SNARE, Role.PERCUSSION)


class Note(NamedTuple):
    beat: float
    beats: float
    key: int
    volume: float = 1


@dataclass(frozen=True)
class Part:
    role: Role
    notes: list[Note]
    program: int | None = None
    """A General MIDI instrument, if the score asks for one."""


@dataclass(frozen=True)
class Score:
    parts: list[Part]
    bpm: float
    bar: int = 4
    is_electronic: bool = False
