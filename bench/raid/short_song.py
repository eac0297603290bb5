"""The `fliperama` command, with the first song cut to its first 30 seconds."""

from msgspec.structs import replace

from fliperama.cli import main
from fliperama.games.smasher.built_in_songs import SONGS

LENGTH_MS = 30_000

if __name__ == "__main__":
    song = SONGS[0]
    SONGS[0] = replace(
        song,
        length_ms=LENGTH_MS,
        sections={name: ms * LENGTH_MS // song.length_ms for name, ms in song.sections.items()},
        attacks=[attack for attack in song.attacks if attack[0] < LENGTH_MS],
        charts={
            name: [moment for moment in moments if moment[0] < LENGTH_MS - 1_000]
            for name, moments in song.charts.items()
        },
    )
    main()
