"""`fliperama roster`."""

import json
from pathlib import Path

import click

from fliperama.web.roster.guess import NO_NAMES, proposed_names
from fliperama.web.roster.sheets import MAX_FILE_BYTES, UnreadableList, read_file


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print the names as one line of JSON.")
def roster(file: Path, as_json: bool) -> None:
    """Show the names that the arcade would propose for the list in FILE."""
    try:
        with file.open("rb") as opened:
            names = proposed_names(list(read_file(opened.read(MAX_FILE_BYTES + 1)).values()))
        if not names:
            raise UnreadableList(NO_NAMES)
    except (UnreadableList, OSError) as fault:
        raise click.ClickException(f"Cannot read {file.name}: {fault}") from None
    click.echo(json.dumps({"names": names}) if as_json else "\n".join(names))
