from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("songs", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="job",
            name="unused",
            field=models.JSONField(null=True),
        ),
    ]
