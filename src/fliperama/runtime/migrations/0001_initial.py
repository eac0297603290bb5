from typing import Any

import django.utils.timezone
from django.db import migrations, models


def copy_heartbeats(apps: Any, schema_editor: Any) -> None:
    """Without them, the time that the upgrade takes would not be added to deadlines."""
    old, new = apps.get_model("bus", "Heartbeat"), apps.get_model("runtime", "Heartbeat")
    new.objects.bulk_create(new(**row) for row in old.objects.values("service", "at"))


class Migration(migrations.Migration):
    initial = True

    dependencies = [("bus", "0001_initial")]

    operations = [
        migrations.CreateModel(
            name="Heartbeat",
            fields=[
                ("service", models.CharField(max_length=40, primary_key=True, serialize=False)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="RateLimitUsage",
            fields=[
                ("key", models.CharField(max_length=100, primary_key=True, serialize=False)),
                ("slots", models.JSONField()),
                ("expires_at", models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.RunPython(copy_heartbeats, migrations.RunPython.noop),
    ]
