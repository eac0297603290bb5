from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("matches", "0005_lease_places"),
    ]

    operations = [
        migrations.AddField(
            model_name="match",
            name="material",
            field=models.BinaryField(null=True),
        ),
    ]
