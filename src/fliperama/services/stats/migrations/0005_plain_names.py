from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("stats", "0004_material")]

    operations = [
        migrations.RemoveIndex("appearance", "history_by_verdict"),
        migrations.RemoveConstraint("appearance", "one_appearance"),
        migrations.RenameModel("Record", "RecordedMatch"),
        migrations.RenameModel("Appearance", "Participation"),
        migrations.RenameModel("Meeting", "MatchOpponent"),
        migrations.RenameModel("Mark", "PersonalBest"),
        migrations.RenameModel("Forgotten", "DeletedPlayer"),
        migrations.RenameModel("Standing", "CareerProgress"),
        migrations.RenameField("participation", "verdict", "result"),
        migrations.RenameField("participation", "record", "match"),
        migrations.RenameField("personalbest", "record", "match"),
        migrations.RenameField("matchopponent", "appearance", "participation"),
        migrations.AddIndex(
            "participation",
            models.Index(fields=["player_id", "result", "-finished_at"], name="history_by_result"),
        ),
        migrations.AddConstraint(
            "participation",
            models.UniqueConstraint(fields=["match", "player_id"], name="one_participation"),
        ),
    ]
