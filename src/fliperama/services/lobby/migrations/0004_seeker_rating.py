from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("lobby", "0003_pace"),
    ]

    operations = [
        migrations.AddField(
            model_name="seeker",
            name="is_guest",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="seeker",
            name="rating",
            field=models.IntegerField(default=1500),
        ),
    ]
