import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Room",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("code", models.CharField(max_length=12, unique=True)),
                ("game", models.CharField(max_length=40)),
                ("mode", models.CharField(max_length=40)),
                ("options", models.JSONField()),
                ("kind", models.CharField(max_length=10)),
                ("stage", models.CharField(default="open", max_length=10)),
                ("host_id", models.UUIDField(db_index=True)),
                ("match_id", models.UUIDField(null=True, unique=True)),
                ("changed_at", models.DateTimeField(auto_now=True, db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="Seat",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveSmallIntegerField()),
                ("player_id", models.UUIDField(db_index=True, null=True)),
                ("bot_level", models.CharField(default="", max_length=20)),
                ("wants_rematch", models.BooleanField(default=False)),
                (
                    "room",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="seats",
                        to="lobby.room",
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
                "constraints": [
                    models.UniqueConstraint(fields=("room", "number"), name="one_seat_a_number")
                ],
            },
        ),
    ]
