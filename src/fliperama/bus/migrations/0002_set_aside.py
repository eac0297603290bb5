import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("bus", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Heartbeat",
            fields=[
                ("service", models.CharField(max_length=40, primary_key=True, serialize=False)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.AddField(
            model_name="envelope",
            name="consumer",
            field=models.CharField(default="", max_length=40),
        ),
        migrations.AddField(
            model_name="envelope",
            name="error",
            field=models.TextField(default=""),
        ),
        migrations.AddField(
            model_name="envelope",
            name="event_id",
            field=models.UUIDField(null=True),
        ),
        migrations.AddField(
            model_name="envelope",
            name="is_set_aside",
            field=models.BooleanField(default=False),
        ),
    ]
