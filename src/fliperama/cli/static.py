"""`fliperama static`: writes out the static files for another web server to serve."""

from pathlib import Path

import click

from fliperama.frontend import assets


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path, file_okay=False))
def static(folder: Path) -> None:
    """Write the scripts, styles and songs into DIR, for a web server to serve."""
    try:
        written = assets.write_to(folder)
    except OSError as error:
        raise click.ClickException(f"Cannot write to {folder} ({error.strerror}).") from None
    click.echo(f"The files are in {written}. Serve {folder} as the root of the site.")
