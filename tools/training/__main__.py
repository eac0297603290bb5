"""Makes `network.npz`. `docs/developers/charting.md` lists what this needs installed."""

from concurrent.futures import ProcessPoolExecutor
from os import cpu_count
from pathlib import Path
from random import Random

import click

from fliperama.services.songs.analysis import network
from tools.training import examples, midi_scores
from tools.training.train import train

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.group()
def main() -> None:
    """Make the clips first, and then fit the network to them."""


@main.command()
@click.argument("midi_folder", type=FOLDER)
@click.argument("clip_folder", type=FOLDER)
@click.option("--count", default=6000, show_default=True)
def clips(midi_folder: Path, clip_folder: Path, count: int) -> None:
    """Compose and render the clips."""
    scores = list(midi_scores.songs(midi_folder)), list(midi_scores.styles(Random(0)))
    cores = cpu_count() or 1
    with ProcessPoolExecutor(cores) as pool:
        shares = (range(core, count, cores) for core in range(cores))
        for job in [
            pool.submit(examples.write_clips, clip_folder, each, *scores) for each in shares
        ]:
            job.result()


@main.command()
@click.argument("clip_folder", type=FOLDER)
@click.option("--steps", default=16_000, show_default=True)
def fit(clip_folder: Path, steps: int) -> None:
    """Train a new network, and replace the charter's weights."""
    losses = train(clip_folder, steps, Path(network.__file__).with_suffix(".npz"))
    with click.progressbar(losses, steps, item_show_func=lambda loss: f"{loss or 0:.3f}") as bar:
        for _ in bar:
            pass


if __name__ == "__main__":
    main()
