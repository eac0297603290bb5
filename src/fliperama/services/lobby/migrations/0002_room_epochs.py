import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models


def fill_in(apps: Apps, schema_editor: object) -> None:
    """A public room may once have been private, so its chat so far is kept from newcomers."""
    rooms, room_matches = (apps.get_model("lobby", name).objects for name in ("Room", "RoomMatch"))
    rooms.filter(is_public=True).update(epoch=1)
    for room in rooms.exclude(match_id=None):
        room_matches.create(match_id=room.match_id, room=room, epoch=room.epoch)


class Migration(migrations.Migration):
    dependencies = [
        ("lobby", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="member",
            name="first_epoch",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="room",
            name="epoch",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.CreateModel(
            name="RoomMatch",
            fields=[
                ("match_id", models.UUIDField(primary_key=True, serialize=False)),
                ("epoch", models.PositiveIntegerField()),
                (
                    "room",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="matches",
                        to="lobby.room",
                    ),
                ),
            ],
        ),
        migrations.RunPython(fill_in, migrations.RunPython.noop),
    ]
