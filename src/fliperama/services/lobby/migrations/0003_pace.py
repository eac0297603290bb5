from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("lobby", "0002_members_and_friends"),
    ]

    operations = [
        migrations.CreateModel(
            name="Pace",
            fields=[
                ("player_id", models.UUIDField(primary_key=True, serialize=False)),
                ("since", models.DateTimeField(db_index=True)),
                ("count", models.PositiveIntegerField(default=0)),
            ],
        ),
    ]
