"""Makes a data folder full of matches. Django is set up for that folder, so give it a process."""

import os
from pathlib import Path

import django
from django.core.management import call_command

from fliperama.cli.data_dir import claimed


def populate(data_dir: Path, matches: int) -> dict[str, str]:
    data_dir.parent.mkdir()
    with claimed(data_dir) as key:
        os.environ.update(
            DJANGO_SETTINGS_MODULE="fliperama.boot.settings",
            FLIPERAMA_DATA_DIR=str(data_dir),
            FLIPERAMA_SECRET_KEY=key,
        )
        django.setup()
        call_command("migrate", verbosity=0)
        from bench.history.archive import fill  # It imports models.

        return fill(matches)
