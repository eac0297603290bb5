"""Every route of the library, as everyone."""

import shutil
from functools import partial
from uuid import uuid4

from django.test import Client
from django.urls import resolve

from fliperama.contracts.accounts import Role
from fliperama.web.songs import urls
from tests.services.songs.library import announce, material_of, open_room, person, stored_song
from tests.web.access_matrix import who_gets_in

WHO = ("nobody", "stranger", "gm", "roommate", "owner", "admin")
EVERYONE, HEARERS = set(WHO), {"roommate", "owner", "admin"}
ROUTES = {
    "GET /songs/": EVERYONE,
    "GET /songs/quotas/": {"admin"},
    "POST /songs/quotas/ uploaders=1 songs_per_player=1 mb_per_player=1 mb_in_all=1": {"admin"},
    "GET /songs/{private}/": HEARERS,
    "GET /songs/{public}/": EVERYONE,
    "GET /songs/{private}/preview/": HEARERS,
    "GET /songs/audio/{audio}/": HEARERS,
    "POST /songs/{private}/room/ room={room}": {"owner"},
    "POST /songs/{private}/change/ title=New": {"owner", "admin"},
    "POST /songs/{public}/change/ title=New": {"admin"},
    "POST /songs/{private}/publish/ is_published=1": {"admin"},
    "POST /songs/{private}/remove/": {"owner", "admin"},
    "POST /songs/{public}/remove/": {"owner", "admin"},
    "POST /songs/publish/ songs={private}": {"admin"},
    "POST /songs/remove/ songs={public}": {"owner", "admin"},
    "POST /games/smasher/rooms/ play=solo song={material}": HEARERS,
    "GET /songs/uploads/{job}/": {"owner"},
    "POST /songs/uploads/{job}/finish/": {"owner"},
    "POST /songs/uploads/{job}/cancel/": {"owner"},
}


def test_no_route_is_missing_from_the_table():
    blanks = dict.fromkeys(("private", "public", "audio", "room", "material"), 1) | {"job": uuid4()}
    walked = {resolve(row.split()[1].format(**blanks)).route for row in ROUTES}
    by_the_tests_of_uploads = {"uploads/", "uploads/<uuid:job_id>/pieces/<int:number>/"}
    routes = {str(route.pattern) for route in urls.urlpatterns} - by_the_tests_of_uploads
    assert {f"songs/{route}" for route in routes} <= walked


def test_every_route_admits_those_that_it_should_and_nobody_else(database, settings, tmp_path):
    settings.BLOB_DIR = tmp_path / "blobs"
    roles = {"gm": Role.GM, "admin": Role.ADMIN}
    clients = {"nobody": Client(), **{w: person(w, roles.get(w, Role.PLAYER)) for w in WHO[1:]}}
    owner = clients["owner"]
    private, public = stored_song(owner.actor), stored_song(owner.actor, is_published=True)
    room = open_room(owner)
    clients["roommate"].post(f"{room}watch/")
    blanks = {"private": private.id, "public": public.id, "audio": private.audio}
    blanks |= {"room": room.split("/")[2], "material": material_of(private).id}
    blanks["job"] = announce(owner, {"empty": 0}).json()["url"].split("/")[3]
    untouched = shutil.copytree(settings.BLOB_DIR, tmp_path / "untouched")
    put_back = partial(shutil.copytree, untouched, settings.BLOB_DIR, dirs_exist_ok=True)
    assert who_gets_in(ROUTES, clients, blanks, put_back) == ROUTES


def test_a_room_offers_its_host_their_own_song(database, settings, tmp_path):
    settings.BLOB_DIR = tmp_path / "blobs"
    owner = person("owner", Role.PLAYER)
    song = stored_song(owner.actor)
    assert f'value="{material_of(song).id}"' in owner.get(open_room(owner)).text
