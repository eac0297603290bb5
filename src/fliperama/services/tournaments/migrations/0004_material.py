"""A tournament's track becomes a reference to material."""

from typing import Any

from django.db import migrations

from fliperama.contracts.track_migration import convert_column


def convert(apps: Any, schema_editor: Any) -> None:
    rows = apps.get_model("tournaments", "Tournament").objects.using(schema_editor.connection.alias)
    convert_column(rows, "settings")


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0003_series_may_hide_forfeits")]

    operations = [migrations.RunPython(convert, migrations.RunPython.noop)]
