import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("matches", "0004_lease_max_matches"),
    ]

    operations = [
        migrations.CreateModel(
            name="RaidCode",
            fields=[
                ("code", models.CharField(max_length=7, primary_key=True, serialize=False)),
                ("host_id", models.UUIDField(db_index=True)),
                ("opened_at", models.DateTimeField()),
                (
                    "match",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="matches.match"
                    ),
                ),
            ],
        ),
    ]
