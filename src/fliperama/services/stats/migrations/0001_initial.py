import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Record",
            fields=[
                ("match_id", models.UUIDField(primary_key=True, serialize=False)),
                ("fixture", models.JSONField()),
                ("outcome", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Appearance",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("player_id", models.UUIDField()),
                ("finished_at", models.DateTimeField()),
                (
                    "record",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="stats.record"
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["player_id", "-finished_at"], name="history_of_a_player")
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("record", "player_id"), name="one_appearance")
                ],
            },
        ),
    ]
