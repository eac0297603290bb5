"""A recorded match's track becomes a reference to material."""

from typing import Any

from django.db import migrations

from fliperama.contracts.track_migration import convert_column


def convert(apps: Any, schema_editor: Any) -> None:
    rows = apps.get_model("stats", "Record").objects.using(schema_editor.connection.alias)
    convert_column(rows.filter(fixture__track__has_key="edition"), "fixture")


class Migration(migrations.Migration):
    dependencies = [("stats", "0003_merged_guests")]

    operations = [migrations.RunPython(convert, migrations.RunPython.noop)]
