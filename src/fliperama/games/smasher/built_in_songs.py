"""The songs that come with the game. `tools/songs` writes their files."""

from pathlib import Path

import msgspec
from msgspec import Struct


class BuiltInSong(Struct, frozen=True, rename="camel"):
    id: str
    title: str
    bpm: float
    first_beat_ms: int
    length_ms: int
    sections: dict[str, int]
    attacks: list[tuple[int, int]]
    dangers: list[tuple[int, int]]
    charts: dict[str, list[tuple[int, int]]]
    holds: dict[str, list[tuple[int, int]]]
    """By difficulty: the time and the length of each."""


BOSSES = (
    "Boombox Baron",
    "Medusa Modem",
    "Overclock",
    "Madame Eclipse",
    "King Confetti",
    "Null Pointer",
)
IDS = (
    *("sunset-drive", "chrome-tide", "midnight-reactor"),
    *("velvet-orbit", "pixel-carnival", "zero-gravity"),
)
SONGS = [
    msgspec.json.decode(
        Path(__file__).with_name("songs").joinpath(f"{song_id}.json").read_bytes(), type=BuiltInSong
    )
    for song_id in IDS
]
"""The songs in campaign order. Each uses the boss and the backdrop with the same index."""
