from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("songs", "0004_plain_names"),
    ]

    operations = [
        migrations.AddField(
            model_name="chart",
            name="hold_count",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="chart",
            name="lanes",
            field=models.PositiveSmallIntegerField(default=3),
        ),
    ]
