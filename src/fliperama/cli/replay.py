"""`fliperama replay`: checks that a replay file gives the result that it records."""

from pathlib import Path
from typing import Any

import click
from msgspec import UNSET
from rich.console import Console
from rich.table import Table

from fliperama.contracts.game import Figure, Game
from fliperama.contracts.replay import MAX_REPLAY_BYTES, BadReplay, Replay, play_back, read_replay


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def replay(file: Path) -> None:
    """Play a replay FILE through the rules, and check that it gives its recorded result."""
    with file.open("rb") as stream:
        data = stream.read(MAX_REPLAY_BYTES + 1)
    try:
        game, recording = read_replay(data)
    except BadReplay as error:
        raise click.ClickException(f"Cannot play {file}: {error}.") from None
    result = play_back(game, recording)
    if result != recording.result:
        raise click.ClickException(f"The inputs in {file} do not lead to the result it records.")
    if recording.frames is UNSET:
        Console().print(_by_figure(game, recording))
    else:
        Console().print(_by_seat(game, recording))
    ending = ", which a forfeit ended" if recording.forfeited and recording.frontiers else ""
    click.echo(f"The {len(recording.inputs)} inputs lead to the recorded result{ending}.")


def _by_figure(game: Game[Any], recording: Replay) -> Table:
    table = Table(game.title, *game.mode(recording.setup.mode).seat_labels)
    table.add_row("Place", *map(str, recording.result.ranks))
    for figure in game.figures:
        table.add_row(figure.label, *(_shown(figure, seat) for seat in recording.result.figures))
    return table


def _by_seat(game: Game[Any], recording: Replay) -> Table:
    """A raid has too many seats to give each a column."""
    figures, result = game.require_raid().figures, recording.result
    table = Table("Place", "Seat", *(figure.label for figure in figures), title=game.title)
    for place, seat in sorted((place, seat) for seat, place in enumerate(result.ranks)):
        if seat not in recording.forfeited:
            values = (_shown(figure, result.figures[seat]) for figure in figures)
            table.add_row(str(place), str(seat + 1), *values)
    return table


def _shown(figure: Figure, figures: dict[str, int]) -> str:
    return figure.with_unit(str(figure.shown(figures[figure.id])))
