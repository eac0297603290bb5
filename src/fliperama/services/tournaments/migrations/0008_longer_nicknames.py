from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models.functions import Left


def shorten(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """PostgreSQL refuses to narrow a column that has longer values."""
    entrants = apps.get_model("tournaments", "Entrant").objects.exclude(nickname="")
    entrants.using(schema_editor.connection.alias).update(nickname=Left("nickname", 40))


class Migration(migrations.Migration):
    # PostgreSQL may refuse to alter a table in the transaction that has just changed its rows.
    atomic = False

    dependencies = [
        ("tournaments", "0007_controls"),
    ]

    operations = [
        migrations.AlterField(
            model_name="entrant",
            name="nickname",
            field=models.CharField(default="", max_length=70),
        ),
        migrations.RunPython(migrations.RunPython.noop, shorten),
    ]
