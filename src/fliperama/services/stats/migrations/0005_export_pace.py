from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("stats", "0004_date_old_records"),
    ]

    operations = [
        migrations.CreateModel(
            name="ExportPace",
            fields=[
                ("player_id", models.UUIDField(primary_key=True, serialize=False)),
                ("since", models.DateTimeField(db_index=True)),
                ("count", models.PositiveIntegerField(default=0)),
            ],
        ),
    ]
