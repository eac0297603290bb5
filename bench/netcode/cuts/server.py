"""The `fliperama` command with the first song cut short, so that a whole play is soon over."""

from msgspec.structs import replace

from fliperama.cli import main
from fliperama.games.smasher.built_in_songs import SONGS

INTRO_MS = 4_000
LENGTH_MS = 20_000

if __name__ == "__main__":
    moments = [(ms - INTRO_MS, count) for ms, count in SONGS[0].charts["hard"] if ms > INTRO_MS]
    SONGS[0] = replace(SONGS[0], length_ms=LENGTH_MS, charts=SONGS[0].charts | {"hard": moments})
    main()
