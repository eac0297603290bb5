from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0006_cheap_reads"),
    ]

    operations = [
        migrations.AddField(
            model_name="tournament",
            name="chat",
            field=models.CharField(db_default="on", default="on", max_length=10),
        ),
        migrations.AddField(
            model_name="tournament",
            name="is_locked",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="tournament",
            name="names",
            field=models.CharField(db_default="any", default="any", max_length=10),
        ),
    ]
