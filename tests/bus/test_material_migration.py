"""Events that wait in the outbox through the upgrade from e82a1d7 keep their song."""

import json
from importlib import import_module
from types import SimpleNamespace
from uuid import uuid4

import msgspec
from django.db import connection

from fliperama.bus import registry
from fliperama.bus.models import OutboxEvent
from fliperama.contracts.material import MaterialRef, MaterialRemoved, TournamentMaterialChosen

TRACK = {"id": 1007, "song_id": 3, "title": "T", "name": "", "author": "A", "level": 2}
TRACK |= {"audio": "aa", "edition": "ee", "sheet": 1, "offset_ms": -40}
FIXTURE = {"match_id": str(uuid4()), "game": "smasher", "mode": "fight", "kind": "solo"}
FIXTURE |= {"options": {"song": 1007, "track": 5}, "occupants": [], "track": TRACK}


def migrated(name, body):
    body = json.dumps(body, separators=(",", ":"))
    row = OutboxEvent.objects.create(name=name, body=body, is_set_aside=True)
    apps = SimpleNamespace(get_model=lambda *_: OutboxEvent)
    migration = import_module("fliperama.bus.migrations.0002_material")
    migration.convert(apps, SimpleNamespace(connection=connection))
    row.refresh_from_db()
    return msgspec.json.decode(row.body, type=registry.event_types[row.name])


def test_a_fixture_s_track_becomes_material_and_an_option_of_that_name_stays(database):
    fixture = migrated("MatchRequested", {"fixture": FIXTURE}).fixture
    details = {"index": 1, "level": 2, "audio": "aa", "offset_ms": -40}
    assert fixture.material == MaterialRef(1007, 3, "T", "", "Hard", "A", "ee", details)
    assert fixture.options == {"song": 1007, "track": 5}


def test_the_events_about_songs_are_renamed(database):
    assert migrated("TracksRemoved", {"song_id": 3}) == MaterialRemoved(3)
    staged = migrated("SongStaged", {"code": "ABC", "revision": 2, "song_id": 3})
    assert staged == TournamentMaterialChosen("ABC", 2, 3)
