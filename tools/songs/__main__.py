"""Renders songs into the game's folder: `python -m tools.songs [ID ...]`."""

from pathlib import Path

import click
import numpy as np

from tools.songs.charts import song_json
from tools.songs.master import decode, loudness, master, true_peaks
from tools.songs.mix import mix
from tools.songs.scores import SONGS

GAME = Path(__file__).parents[2] / "src/fliperama/games/smasher"


def write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


@click.command()
@click.argument("ids", nargs=-1, type=click.Choice(list(SONGS)))
@click.option("--charts-only", is_flag=True, help="Write the JSON and leave the audio alone.")
def main(ids: tuple[str, ...], charts_only: bool) -> None:
    """Render the named songs, or all of them."""
    for song in (SONGS[name] for name in ids or SONGS):
        write(GAME / "songs" / f"{song.id}.json", song_json(song).encode())
        if charts_only:
            continue
        mp3 = master(mix(song))
        write(GAME / "static/songs" / f"{song.id}.mp3", mp3)
        audio = decode(mp3)
        peak_db = 20 * np.log10(true_peaks(audio).max())
        click.echo(
            f"{song.id}: {loudness(audio):.2f} LUFS, {peak_db:.2f} dBTP, {len(mp3) / 1e6:.2f} MB"
        )


if __name__ == "__main__":
    main()
