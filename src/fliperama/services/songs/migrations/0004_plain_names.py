"""Renames tables, columns and the keys of the saved quotas."""

from typing import Any

from django.db import migrations, models


def rename_quota_keys(apps: Any, schema_editor: Any) -> None:
    for row in apps.get_model("songs", "QuotaSettings").objects.using(
        schema_editor.connection.alias
    ):
        row.quotas = {key.replace("_a_", "_per_"): value for key, value in row.quotas.items()}
        row.save()


class Migration(migrations.Migration):
    dependencies = [("songs", "0003_fallbackcopy")]

    operations = [
        migrations.RenameModel("Hold", "FileReference"),
        migrations.RenameModel("Policy", "QuotaSettings"),
        migrations.RenameModel("Staging", "TournamentSong"),
        migrations.RenameField("song", "doubts", "warnings"),
        migrations.RenameField("job", "findings", "results"),
        migrations.RenameField("job", "tuning", "correction"),
        migrations.RenameField("chart", "edition", "chart_set"),
        migrations.RemoveConstraint("chart", "one_chart_a_sheet"),
        migrations.RenameField("chart", "sheet", "index"),
        migrations.AddConstraint(
            "chart",
            models.UniqueConstraint(
                fields=["song", "version", "index"], name="one_chart_per_index"
            ),
        ),
        migrations.AlterModelOptions("chart", {"ordering": ["-version", "index"]}),
        *(
            migrations.AlterField(
                "filereference",
                owner,
                models.ForeignKey(
                    f"songs.{owner}", models.SET_NULL, null=True, related_name="references"
                ),
            )
            for owner in ("job", "song")
        ),
        migrations.RunPython(rename_quota_keys, migrations.RunPython.noop),
    ]
