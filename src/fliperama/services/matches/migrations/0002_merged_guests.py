from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("matches", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="MergedGuest",
            fields=[
                ("guest_id", models.UUIDField(primary_key=True, serialize=False)),
                ("player_id", models.UUIDField(db_index=True)),
            ],
            options={
                "abstract": False,
            },
        ),
    ]
