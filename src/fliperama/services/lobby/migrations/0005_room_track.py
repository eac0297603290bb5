from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("lobby", "0004_seeker_rating"),
    ]

    operations = [
        migrations.AddField(
            model_name="room",
            name="track",
            field=models.JSONField(null=True),
        ),
    ]
