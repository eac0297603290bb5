from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("matches", "0003_unattended"),
    ]

    operations = [
        migrations.CreateModel(
            name="Lease",
            fields=[
                ("address", models.CharField(max_length=300, primary_key=True, serialize=False)),
                ("until", models.DateTimeField()),
                ("is_leaving", models.BooleanField(default=False)),
            ],
        ),
        migrations.AddField(
            model_name="match",
            name="fence",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="match",
            name="node",
            field=models.CharField(db_index=True, default="", max_length=300),
        ),
    ]
