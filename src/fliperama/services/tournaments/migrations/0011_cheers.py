from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0010_raids"),
    ]

    operations = [
        migrations.AddField(
            model_name="night",
            name="has_cheers",
            field=models.BooleanField(db_default=True, default=True),
        ),
        migrations.AddField(
            model_name="tournament",
            name="has_cheers",
            field=models.BooleanField(db_default=True, default=True),
        ),
    ]
