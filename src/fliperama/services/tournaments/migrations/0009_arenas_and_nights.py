import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0008_longer_nicknames"),
    ]

    operations = [
        migrations.CreateModel(
            name="Night",
            fields=[
                ("code", models.CharField(max_length=8, primary_key=True, serialize=False)),
                ("gm_id", models.UUIDField(db_index=True)),
                ("phase", models.CharField(db_index=True, default="open", max_length=10)),
                ("chat", models.CharField(db_default="on", default="on", max_length=10)),
                ("names", models.CharField(db_default="any", default="any", max_length=10)),
                ("is_locked", models.BooleanField(db_default=False, default=False)),
                ("revision", models.PositiveIntegerField(default=0)),
                (
                    "created_at",
                    models.DateTimeField(db_index=True, default=django.utils.timezone.now),
                ),
                ("changed_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("started_at", models.DateTimeField(null=True)),
                ("finished_at", models.DateTimeField(null=True)),
                ("name", models.CharField(max_length=60)),
                ("next_at", models.DateTimeField(db_index=True, null=True)),
                ("announcement", models.TextField(default="")),
                ("announced_at", models.DateTimeField(null=True)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Season",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("gm_id", models.UUIDField(db_index=True)),
                ("group_id", models.UUIDField(db_index=True, null=True)),
                ("name", models.CharField(max_length=60)),
                ("counted_nights", models.PositiveSmallIntegerField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("ended_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.AddField(
            model_name="entrant",
            name="free_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="entrant",
            name="is_resting",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="entrant",
            name="is_warm_up_live",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="entrant",
            name="team",
            field=models.PositiveSmallIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="entrant",
            name="warm_up_id",
            field=models.UUIDField(db_index=True, null=True),
        ),
        migrations.AddField(
            model_name="series",
            name="pair",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="tournament",
            name="bell_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="tournament",
            name="closes_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="tournament",
            name="latecomers",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="tournament",
            name="night",
            field=models.CharField(db_default="", default="", max_length=8),
        ),
        migrations.AddField(
            model_name="tournament",
            name="pairs_at",
            field=models.DateTimeField(db_index=True, null=True),
        ),
        migrations.AddField(
            model_name="tournament",
            name="paused_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.CreateModel(
            name="Item",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveIntegerField()),
                ("plan_json", models.JSONField()),
                ("status", models.CharField(default="waiting", max_length=10)),
                ("results", models.JSONField(default=list)),
                ("winning_teams", models.JSONField(default=list)),
                ("scored_revision", models.PositiveIntegerField(default=0)),
                (
                    "tournament",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="tournaments.tournament",
                    ),
                ),
                (
                    "night",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="items",
                        to="tournaments.night",
                    ),
                ),
            ],
            options={
                "ordering": ["position", "id"],
            },
        ),
        migrations.AddField(
            model_name="night",
            name="season",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="nights",
                to="tournaments.season",
            ),
        ),
        migrations.CreateModel(
            name="Attendee",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("player_id", models.UUIDField(db_index=True)),
                ("is_resting", models.BooleanField(default=False)),
                ("answered_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("is_removed", models.BooleanField(default=False)),
                (
                    "night",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="attendees",
                        to="tournaments.night",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "constraints": [
                    models.UniqueConstraint(fields=("night", "player_id"), name="one_attendee")
                ],
            },
        ),
    ]
