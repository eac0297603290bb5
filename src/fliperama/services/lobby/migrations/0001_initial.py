import uuid

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Invitation",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("code", models.CharField(db_index=True, max_length=12)),
                ("host_id", models.UUIDField(db_index=True)),
                ("guest_id", models.UUIDField()),
                ("answer", models.CharField(db_index=True, default="pending", max_length=10)),
                ("sent_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("expires_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Presence",
            fields=[
                ("player_id", models.UUIDField(primary_key=True, serialize=False)),
                ("seen_at", models.DateTimeField(db_index=True)),
            ],
        ),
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
                ("track", models.JSONField(null=True)),
                ("kind", models.CharField(max_length=10)),
                ("stage", models.CharField(default="open", max_length=10)),
                ("host_id", models.UUIDField(db_index=True)),
                ("match_id", models.UUIDField(null=True, unique=True)),
                ("is_public", models.BooleanField(default=False)),
                ("has_been_public", models.BooleanField(default=False)),
                ("is_rated", models.BooleanField(default=False)),
                ("on_absence", models.CharField(default="forfeit", max_length=10)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("changed_at", models.DateTimeField(auto_now=True, db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="Seeker",
            fields=[
                ("player_id", models.UUIDField(primary_key=True, serialize=False)),
                ("game", models.CharField(max_length=40)),
                ("since", models.DateTimeField()),
                ("seen_at", models.DateTimeField()),
                ("room_code", models.CharField(default="", max_length=12)),
                ("rating", models.IntegerField(default=1500)),
                ("is_guest", models.BooleanField(default=True)),
            ],
        ),
        migrations.CreateModel(
            name="Friendship",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("player_id", models.UUIDField()),
                ("other_id", models.UUIDField(db_index=True)),
                ("is_withdrawn", models.BooleanField(default=False)),
                ("asked_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("player_id", "other_id"), name="one_wish")
                ],
            },
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("player_id", models.UUIDField(db_index=True)),
                ("queued_at", models.DateTimeField(null=True)),
                ("is_removed", models.BooleanField(default=False)),
                (
                    "room",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="members",
                        to="lobby.room",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "constraints": [
                    models.UniqueConstraint(fields=("room", "player_id"), name="one_membership")
                ],
            },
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
