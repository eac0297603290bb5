import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Lease",
            fields=[
                ("address", models.CharField(max_length=300, primary_key=True, serialize=False)),
                ("until", models.DateTimeField()),
                ("is_leaving", models.BooleanField(default=False)),
                ("places", models.PositiveIntegerField(db_default=600)),
            ],
        ),
        migrations.CreateModel(
            name="Match",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("fixture", models.BinaryField()),
                ("seed", models.IntegerField()),
                ("material", models.BinaryField(null=True)),
                ("checkpoint", models.BinaryField(null=True)),
                ("listing", models.BinaryField(null=True)),
                ("outcome", models.BinaryField(null=True)),
                ("expires_at", models.DateTimeField(db_index=True, null=True)),
                ("is_unattended", models.BooleanField(default=False)),
                ("node", models.CharField(db_index=True, default="", max_length=300)),
                ("fence", models.PositiveIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="InputBatch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("inputs", models.BinaryField()),
                (
                    "match",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="batches",
                        to="matches.match",
                    ),
                ),
            ],
        ),
    ]
