from typing import Any

import django.db.models.deletion
from django.contrib.sessions.backends.db import SessionStore
from django.db import migrations, models
from django.utils import timezone

from fliperama.services.accounts import names
from fliperama.services.accounts.models import login_id


def make_names_unique(apps: Any, schema_editor: Any) -> None:
    taken = set()
    for player in apps.get_model("accounts", "Player").objects.order_by("created_at"):
        while player.guest_name in taken:
            player.guest_name = names.guest_name(digits=6)
            player.save()
        taken.add(player.guest_name)
    users = apps.get_model("accounts", "User").objects
    for user in users.all():
        key = names.name_key(user.username)
        if not users.filter(name_key=key).exists():
            users.filter(id=user.id).update(name_key=key)


def keep_everyone_logged_in(apps: Any, schema_editor: Any) -> None:
    players = apps.get_model("accounts", "Player").objects
    logins = apps.get_model("accounts", "Login").objects
    for row in apps.get_model("sessions", "Session").objects.all():
        session = SessionStore().decode(row.session_data)
        if player := players.filter(id=session.get("player_id")).first():
            logins.get_or_create(id=session["login_id"], player=player)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0002_limits"), ("sessions", "0001_initial")]

    operations = [
        migrations.RunPython(make_names_unique, migrations.RunPython.noop),
        migrations.AlterField(
            "player",
            "guest_name",
            models.CharField(default=names.guest_name, max_length=24, unique=True),
        ),
        migrations.AddField("player", "avatar", models.CharField(default="", max_length=64)),
        migrations.AddField("player", "seen_at", models.DateTimeField(default=timezone.now)),
        migrations.AddField("user", "role", models.PositiveSmallIntegerField(default=1)),
        migrations.CreateModel(
            name="Door",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("admits_guests", models.BooleanField(default=True)),
                ("admits_signups", models.BooleanField(default=True)),
                ("setup_hash", models.CharField(default="", max_length=64)),
            ],
        ),
        migrations.CreateModel(
            name="Login",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=login_id, max_length=24, primary_key=True, serialize=False
                    ),
                ),
                ("address", models.CharField(default="", max_length=64)),
                ("device", models.CharField(default="", max_length=64)),
                ("started_at", models.DateTimeField(default=timezone.now)),
                ("seen_at", models.DateTimeField(db_index=True, default=timezone.now)),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="logins",
                        to="accounts.player",
                    ),
                ),
            ],
        ),
        migrations.RunPython(keep_everyone_logged_in, migrations.RunPython.noop),
    ]
