from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("matches", "0002_listing"),
    ]

    operations = [
        migrations.AddField(
            model_name="match",
            name="is_unattended",
            field=models.BooleanField(default=False),
        ),
    ]
