"""`fliperama replay`: checks that a replay file gives the result that it records."""

from pathlib import Path

import click
from rich.console import Console
from rich.table import Table

from fliperama.contracts.replay import MAX_REPLAY_BYTES, BadReplay, play_back, read_replay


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
    table = Table(game.title, *game.mode(recording.setup.mode).seat_labels)
    table.add_row("Place", *map(str, result.ranks))
    for figure in game.figures:
        values = (figure.with_unit(str(figure.shown(seat[figure.id]))) for seat in result.figures)
        table.add_row(figure.label, *values)
    Console().print(table)
    ending = ", which a forfeit ended" if recording.forfeited else ""
    click.echo(f"The {len(recording.inputs)} inputs lead to the recorded result{ending}.")
