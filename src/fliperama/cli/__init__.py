"""The `fliperama` command."""

import io
import sys

import click

from fliperama.cli.backup import add_backup, backup, restore
from fliperama.cli.chart import chart
from fliperama.cli.doctor import doctor
from fliperama.cli.replay import replay
from fliperama.cli.roll_back import roll_back
from fliperama.cli.roster import roster
from fliperama.cli.serve import serve
from fliperama.cli.static import static
from fliperama.cli.user import user


@click.group(
    commands=[
        serve,
        doctor,
        backup,
        add_backup,
        restore,
        roll_back,
        static,
        chart,
        roster,
        replay,
        user,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="fliperama")
def main() -> None:
    """A self-hosted browser arcade."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name, a title or a path may have letters that the terminal lacks.
        sys.stdout.reconfigure(errors="replace")
