"""Marks the assisted matches already played, and files each match under its AI opponents too."""

from typing import Any

from django.db import migrations, models

from fliperama.contracts.catalogue import games
from fliperama.contracts.stats import ai_opponent_id


def file_again(apps: Any, schema_editor: Any) -> None:
    database = schema_editor.connection.alias
    appearances = apps.get_model("stats", "Appearance").objects.using(database)
    meetings = apps.get_model("stats", "Meeting").objects.using(database)
    modes = {(game.id, mode.id): mode for game in games().values() for mode in game.modes}
    columns = "id", "player_id", "finished_at", "record__fixture", "record__outcome"
    rows = appearances.filter(game__in=games()).order_by("id").values_list(*columns)
    last = 0
    while batch := list(rows.filter(id__gt=last)[:500]):
        assisted, met, last = [], [], batch[-1][0]
        for number, player_id, finished_at, fixture, outcome in batch:
            mode = modes.get((fixture["game"], fixture["mode"]))
            if mode is None:
                continue
            if mode.is_assisted(fixture["options"]):
                assisted.append(number)
            seated = [*enumerate(fixture["occupants"])]
            seated += [(s["seat"], s["occupant"]) for s in outcome.get("substitutions", ())]
            mine = {mode.teams[s] for s, who in seated if who["player_id"] == str(player_id)}
            levels = {who["bot_level"] for s, who in seated if mode.teams[s] not in mine}
            shared = {"appearance_id": number, "player_id": player_id, "finished_at": finished_at}
            met += [meetings.model(opponent_id=ai_opponent_id(n), **shared) for n in levels if n]
        appearances.filter(id__in=assisted).update(is_assisted=True)
        meetings.bulk_create(met)


class Migration(migrations.Migration):
    dependencies = [("stats", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="appearance",
            name="is_assisted",
            field=models.BooleanField(default=False),
        ),
        migrations.RunPython(file_again, migrations.RunPython.noop),
    ]
