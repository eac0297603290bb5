"""Adds the links of big screens."""

import django.db.models.deletion
from django.db import migrations, models

import fliperama.services.accounts.models.players


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0009_cards_and_devices"),
    ]

    operations = [
        migrations.CreateModel(
            name="ScreenLink",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=fliperama.services.accounts.models.players.login_id,
                        max_length=24,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("event", models.CharField(max_length=20)),
                ("title", models.TextField()),
                ("page", models.TextField()),
                ("expires_at", models.DateTimeField()),
                (
                    "maker",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="screen_links",
                        to="accounts.player",
                    ),
                ),
            ],
        ),
    ]
