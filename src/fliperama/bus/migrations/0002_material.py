"""Events that still wait in the outbox speak of material, where they spoke of tracks."""

from typing import Any

import msgspec
from django.db import migrations

from fliperama.contracts.track_migration import with_material


def convert(apps: Any, schema_editor: Any) -> None:
    rows = apps.get_model("bus", "Envelope").objects.using(schema_editor.connection.alias)
    renamed = {"TracksRemoved": "MaterialRemoved", "SongStaged": "TournamentMaterialChosen"}
    for key, name, body in list(rows.values_list("pk", "name", "body")):
        if name in renamed:
            new_body = body.replace('"song_id"', '"source_id"')
            rows.filter(pk=key).update(name=renamed[name], body=new_body)
        elif '"track":{' in body:
            event = with_material(msgspec.json.decode(body))
            rows.filter(pk=key).update(body=msgspec.json.encode(event).decode())


class Migration(migrations.Migration):
    dependencies = [("bus", "0001_initial")]

    operations = [migrations.RunPython(convert, migrations.RunPython.noop)]
