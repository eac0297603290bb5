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


BOSSES = ("Boombox Baron", "Medusa Modem", "Overclock")
SONGS = [
    msgspec.json.decode(
        Path(__file__).with_name("songs").joinpath(name).read_bytes(), type=BuiltInSong
    )
    for name in ("sunset-drive.json", "chrome-tide.json", "midnight-reactor.json")
]
"""The songs in campaign order. Each uses the boss and the backdrop with the same index."""
