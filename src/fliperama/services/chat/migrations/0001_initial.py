import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Pace",
            fields=[
                ("player_id", models.UUIDField(primary_key=True, serialize=False)),
                ("rested_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Bookmark",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("player_id", models.UUIDField()),
                ("conversation", models.CharField(max_length=255)),
                ("last_read", models.BigIntegerField()),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("player_id", "conversation"), name="one_bookmark"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Message",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("conversation", models.CharField(max_length=255)),
                ("author_id", models.UUIDField(db_index=True)),
                ("text", models.TextField()),
                ("folded", models.TextField()),
                ("sent_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("recipient_id", models.UUIDField(null=True)),
                ("is_read", models.BooleanField(default=False)),
                (
                    "reply_to",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, to="chat.message"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Mute",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("player_id", models.UUIDField()),
                ("other_id", models.UUIDField(db_index=True)),
                ("blocks", models.BooleanField()),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("player_id", "other_id"), name="one_mute")
                ],
            },
        ),
        migrations.CreateModel(
            name="Note",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("player_id", models.UUIDField()),
                ("kind", models.CharField(max_length=40)),
                ("subject", models.CharField(max_length=80)),
                ("sender_id", models.UUIDField(db_index=True, null=True)),
                ("code", models.CharField(default="", max_length=40)),
                ("detail", models.CharField(default="", max_length=40)),
                ("sent_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("is_new", models.BooleanField(default=True)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("player_id", "kind", "subject"), name="one_note"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Report",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("reporter_id", models.UUIDField(db_index=True)),
                (
                    "message",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reports",
                        to="chat.message",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="message",
            index=models.Index(fields=["conversation", "id"], name="lines_of_a_conversation"),
        ),
        migrations.AddIndex(
            model_name="message",
            index=models.Index(fields=["recipient_id", "is_read"], name="private_messages"),
        ),
        migrations.AddConstraint(
            model_name="report",
            constraint=models.UniqueConstraint(
                fields=("message", "reporter_id"), name="one_report"
            ),
        ),
    ]
