"""A room's track becomes a reference to material."""

from typing import Any

from django.db import migrations

from fliperama.contracts.track_migration import converted


def convert(apps: Any, schema_editor: Any) -> None:
    rows = apps.get_model("lobby", "Room").objects.using(schema_editor.connection.alias)
    for key, track in list(rows.values_list("pk", "material")):
        if track:
            rows.filter(pk=key).update(material=converted(track))


class Migration(migrations.Migration):
    dependencies = [("lobby", "0003_merged_guests")]

    operations = [
        migrations.RenameField("room", "track", "material"),
        migrations.RunPython(convert, migrations.RunPython.noop),
    ]
