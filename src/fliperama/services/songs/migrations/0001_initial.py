import uuid

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Policy",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("quotas", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Song",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("owner_id", models.UUIDField(db_index=True, null=True)),
                ("title", models.CharField(max_length=200)),
                ("artist", models.CharField(max_length=200)),
                ("folded_title", models.TextField()),
                ("folded_artist", models.TextField()),
                ("folded_authors", models.TextField()),
                ("letters", models.TextField()),
                ("is_published", models.BooleanField(default=False)),
                ("source", models.CharField(db_index=True, max_length=64)),
                ("audio", models.CharField(db_index=True, max_length=64)),
                ("media_type", models.CharField(max_length=40)),
                ("size", models.BigIntegerField()),
                ("other_size", models.BigIntegerField(default=0)),
                ("pieces", models.JSONField()),
                ("peaks", models.CharField(max_length=64)),
                ("length_ms", models.IntegerField()),
                ("preview_ms", models.IntegerField()),
                ("is_imported", models.BooleanField()),
                ("omissions", models.JSONField(default=list)),
                ("added_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("version", models.PositiveIntegerField(default=0)),
                ("offset_ms", models.IntegerField(default=0)),
                ("bpm", models.FloatField()),
                ("is_steady", models.BooleanField(default=True)),
                ("doubts", models.JSONField(default=list)),
            ],
        ),
        migrations.CreateModel(
            name="Staging",
            fields=[
                ("code", models.CharField(max_length=8, primary_key=True, serialize=False)),
                ("revision", models.PositiveIntegerField(default=0)),
                ("song_id", models.BigIntegerField(db_index=True, null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("player_id", models.UUIDField(db_index=True)),
                ("is_admins", models.BooleanField(default=False)),
                ("name", models.TextField()),
                ("files", models.JSONField(default=list)),
                ("size", models.BigIntegerField(default=0)),
                ("tuning", models.JSONField(null=True)),
                ("step", models.CharField(db_index=True, max_length=10)),
                ("percent", models.PositiveSmallIntegerField(default=0)),
                ("findings", models.JSONField(default=list)),
                ("attempt", models.PositiveSmallIntegerField(default=0)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("touched_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "song",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, to="songs.song"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Hold",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(db_index=True, max_length=64)),
                ("number", models.PositiveIntegerField(null=True)),
                (
                    "job",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="holds",
                        to="songs.job",
                    ),
                ),
                (
                    "song",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="holds",
                        to="songs.song",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("job", None), ("song", None)),
                        fields=["digest"],
                        name="let_go",
                    )
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("job", "number"), name="one_piece")
                ],
            },
        ),
        migrations.CreateModel(
            name="Chart",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.PositiveIntegerField()),
                ("edition", models.CharField(max_length=64)),
                ("sheet", models.PositiveSmallIntegerField()),
                ("offset_ms", models.IntegerField()),
                ("name", models.TextField()),
                ("author", models.TextField()),
                ("level", models.PositiveSmallIntegerField()),
                ("note_count", models.PositiveIntegerField()),
                (
                    "song",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="charts",
                        to="songs.song",
                    ),
                ),
            ],
            options={
                "ordering": ["-version", "sheet"],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("song", "version", "sheet"), name="one_chart_a_sheet"
                    )
                ],
            },
        ),
    ]
