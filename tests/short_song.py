"""The `fliperama` command, with the first song cut to ten seconds."""

from msgspec.structs import replace

from fliperama.cli import main
from fliperama.games.smasher.built_in_songs import SONGS

if __name__ == "__main__":
    moments = [(ms, 2 if ms % 2500 == 0 else 1) for ms in range(1875, 9400, 625) if ms != 4375]
    SONGS[0] = replace(
        SONGS[0],
        length_ms=10_000,
        sections={name: ms // 10 for name, ms in SONGS[0].sections.items()},
        attacks=[(4375, 7000)],
        dangers=[(5000, 6000)],
        charts=dict.fromkeys(SONGS[0].charts, moments),
        holds={**{level: [] for level in SONGS[0].charts}, "expert": [(3125, 300), (5625, 300)]},
    )
    main()
