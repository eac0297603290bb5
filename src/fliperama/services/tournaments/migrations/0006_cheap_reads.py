"""Lets a call be found by its entrant, and a series by the revision that last changed it."""

from typing import Any
from uuid import uuid4

from django.db import migrations, models


def split_called(apps: Any, schema_editor: Any) -> None:
    series = apps.get_model("tournaments", "Series").objects.using(schema_editor.connection.alias)
    for series_id, called in list(series.filter(called__isnull=False).values_list("id", "called")):
        if called:
            series.filter(id=series_id).update(first_called=called[0], second_called=called[1])
    _check_constraints(schema_editor)


def join_called(apps: Any, schema_editor: Any) -> None:
    series = apps.get_model("tournaments", "Series").objects.using(schema_editor.connection.alias)
    calls = series.filter(first_called__isnull=False)
    for series_id, *called in list(calls.values_list("id", "first_called", "second_called")):
        series.filter(id=series_id).update(called=called)
    _check_constraints(schema_editor)


def _check_constraints(schema_editor: Any) -> None:
    """PostgreSQL will not alter a table while checks on its changed rows are still deferred."""
    schema_editor.connection.check_constraints(["tournaments_series"])


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0005_plain_names")]

    operations = [
        migrations.AddField("tournament", "epoch", models.UUIDField(default=uuid4)),
        migrations.AddField("series", "revision", models.PositiveIntegerField(default=0)),
        migrations.AddIndex(
            "series", models.Index(fields=["tournament", "revision"], name="series_by_revision")
        ),
        migrations.AddField(
            "series", "first_called", models.BigIntegerField(db_index=True, null=True)
        ),
        migrations.AddField(
            "series", "second_called", models.BigIntegerField(db_index=True, null=True)
        ),
        migrations.RunPython(split_called, join_called),
        migrations.RemoveField("series", "called"),
    ]
