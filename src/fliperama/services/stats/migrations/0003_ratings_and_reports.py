import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("stats", "0002_standing"),
    ]

    operations = [
        migrations.CreateModel(
            name="Forgotten",
            fields=[
                ("player_id", models.UUIDField(primary_key=True, serialize=False)),
            ],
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
            ],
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
        ),
        migrations.AddField(
            model_name="appearance",
            name="game",
            field=models.CharField(default="", max_length=40),
        ),
        migrations.AddField(
            model_name="appearance",
            name="rating_after",
            field=models.IntegerField(null=True),
        ),
        migrations.AddField(
            model_name="appearance",
            name="rating_before",
            field=models.IntegerField(null=True),
        ),
        migrations.AddField(
            model_name="appearance",
            name="tally",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="appearance",
            name="tournament",
            field=models.CharField(default="", max_length=40),
        ),
        migrations.AddField(
            model_name="appearance",
            name="type",
            field=models.CharField(default="", max_length=12),
        ),
        migrations.AddField(
            model_name="appearance",
            name="verdict",
            field=models.CharField(default="", max_length=12),
        ),
        migrations.AddField(
            model_name="record",
            name="finished_at",
            field=models.DateTimeField(default=django.utils.timezone.now),
        ),
        migrations.AddField(
            model_name="record",
            name="game",
            field=models.CharField(default="", max_length=40),
        ),
        migrations.AddField(
            model_name="record",
            name="is_settled",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="record",
            name="study",
            field=models.JSONField(null=True),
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
        migrations.AddIndex(
            model_name="record",
            index=models.Index(
                condition=models.Q(("is_settled", False)), fields=["finished_at"], name="unsettled"
            ),
        ),
        migrations.AddIndex(
            model_name="record",
            index=models.Index(
                condition=models.Q(("study__isnull", True)),
                fields=["finished_at"],
                name="unstudied",
            ),
        ),
        migrations.AddField(
            model_name="mark",
            name="record",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="stats.record"),
        ),
        migrations.AddField(
            model_name="meeting",
            name="appearance",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, to="stats.appearance"
            ),
        ),
        migrations.AddIndex(
            model_name="rating",
            index=models.Index(fields=["game", "-points", "id"], name="leaderboard"),
        ),
        migrations.AddConstraint(
            model_name="rating",
            constraint=models.UniqueConstraint(fields=("player_id", "game"), name="one_rating"),
        ),
        migrations.AddIndex(
            model_name="mark",
            index=models.Index(fields=["game", "board", "-merit", "set_at"], name="board"),
        ),
        migrations.AddConstraint(
            model_name="mark",
            constraint=models.UniqueConstraint(
                fields=("player_id", "game", "board"), name="one_mark"
            ),
        ),
        migrations.AddIndex(
            model_name="meeting",
            index=models.Index(
                fields=["opponent_id", "player_id", "-finished_at"], name="head_to_head"
            ),
        ),
    ]
