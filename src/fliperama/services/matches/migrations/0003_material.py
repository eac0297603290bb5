"""A match's track becomes a reference to material."""

from typing import Any

from django.db import migrations

from fliperama.contracts.track_migration import convert_column


def convert(apps: Any, schema_editor: Any) -> None:
    rows = apps.get_model("matches", "Match").objects.using(schema_editor.connection.alias)
    convert_column(rows, "fixture")
    convert_column(rows.exclude(listing=None), "listing")


class Migration(migrations.Migration):
    dependencies = [("matches", "0002_merged_guests")]

    operations = [migrations.RunPython(convert, migrations.RunPython.noop)]
