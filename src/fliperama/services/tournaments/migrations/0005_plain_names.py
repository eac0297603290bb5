from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0004_material")]

    operations = [
        migrations.RenameModel("Deed", "LogEntry"),
        migrations.AlterField(
            "logentry",
            "tournament",
            models.ForeignKey("tournaments.tournament", models.CASCADE, related_name="log_entries"),
        ),
        migrations.RenameField("series", "verdict", "result"),
        migrations.RenameField("tournament", "settings", "settings_json"),
    ]
