import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Forgotten",
            fields=[
                ("player_id", models.UUIDField(primary_key=True, serialize=False)),
            ],
        ),
        migrations.CreateModel(
            name="Rating",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("player_id", models.UUIDField()),
                ("game", models.CharField(max_length=40)),
                ("rating", models.FloatField()),
                ("deviation", models.FloatField()),
                ("volatility", models.FloatField()),
                ("points", models.IntegerField()),
                ("matches", models.PositiveIntegerField(default=0)),
                ("played_at", models.DateTimeField()),
            ],
            options={
                "indexes": [models.Index(fields=["game", "-points", "id"], name="leaderboard")],
                "constraints": [
                    models.UniqueConstraint(fields=("player_id", "game"), name="one_rating")
                ],
            },
        ),
        migrations.CreateModel(
            name="Record",
            fields=[
                ("match_id", models.UUIDField(primary_key=True, serialize=False)),
                ("fixture", models.JSONField()),
                ("outcome", models.JSONField()),
                ("game", models.CharField(default="", max_length=40)),
                ("finished_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("is_settled", models.BooleanField(default=False)),
                ("study", models.JSONField(null=True)),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("is_settled", False)),
                        fields=["finished_at"],
                        name="unsettled",
                    ),
                    models.Index(
                        condition=models.Q(("study__isnull", True)),
                        fields=["finished_at"],
                        name="unstudied",
                    ),
                ],
            },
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
                ("game", models.CharField(default="", max_length=40)),
                ("type", models.CharField(default="", max_length=12)),
                ("verdict", models.CharField(default="", max_length=12)),
                ("tournament", models.CharField(default="", max_length=40)),
                ("tally", models.JSONField(default=dict)),
                ("rating_before", models.IntegerField(null=True)),
                ("rating_after", models.IntegerField(null=True)),
                (
                    "record",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="stats.record"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Standing",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("player_id", models.UUIDField()),
                ("game", models.CharField(max_length=40)),
                ("progress", models.JSONField(default=dict)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("player_id", "game"), name="one_standing")
                ],
            },
        ),
        migrations.CreateModel(
            name="Meeting",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("player_id", models.UUIDField()),
                ("opponent_id", models.UUIDField()),
                ("finished_at", models.DateTimeField()),
                (
                    "appearance",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="stats.appearance"
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        fields=["opponent_id", "player_id", "-finished_at"], name="head_to_head"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Mark",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("player_id", models.UUIDField()),
                ("game", models.CharField(max_length=40)),
                ("board", models.CharField(max_length=120)),
                ("value", models.BigIntegerField()),
                ("merit", models.BigIntegerField()),
                ("set_at", models.DateTimeField()),
                (
                    "record",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="stats.record"
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["game", "board", "-merit", "set_at"], name="board")
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("player_id", "game", "board"), name="one_mark")
                ],
            },
        ),
        migrations.AddIndex(
            model_name="appearance",
            index=models.Index(fields=["player_id", "-finished_at"], name="history_of_a_player"),
        ),
        migrations.AddIndex(
            model_name="appearance",
            index=models.Index(
                fields=["player_id", "game", "-finished_at"], name="history_by_game"
            ),
        ),
        migrations.AddIndex(
            model_name="appearance",
            index=models.Index(
                fields=["player_id", "type", "-finished_at"], name="history_by_type"
            ),
        ),
        migrations.AddIndex(
            model_name="appearance",
            index=models.Index(
                fields=["player_id", "verdict", "-finished_at"], name="history_by_verdict"
            ),
        ),
        migrations.AddIndex(
            model_name="appearance",
            index=models.Index(
                fields=["player_id", "tournament", "-finished_at"], name="history_by_tournament"
            ),
        ),
        migrations.AddConstraint(
            model_name="appearance",
            constraint=models.UniqueConstraint(
                fields=("record", "player_id"), name="one_appearance"
            ),
        ),
    ]
