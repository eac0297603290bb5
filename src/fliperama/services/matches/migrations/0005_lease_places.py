from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("matches", "0004_leases"),
    ]

    operations = [
        migrations.AddField(
            model_name="lease",
            name="places",
            field=models.PositiveIntegerField(db_default=600),
        ),
    ]
