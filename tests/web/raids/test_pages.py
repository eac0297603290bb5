"""The ways into a raid, who may take them, and raids on songs from the library."""

import re

import pytest
from django.db import transaction
from django.test import Client
from django.urls import resolve

from fliperama import bus
from fliperama.bus import outbox
from fliperama.contracts.accounts import GuestLoggedIn, Role
from fliperama.contracts.material import MaterialRemoved
from fliperama.contracts.songs import GetSong
from fliperama.contracts.tournaments.nights import RaidPlan, RaidRound
from fliperama.services.matches import store, tickets
from fliperama.services.matches.models import Match
from fliperama.web.raids import urls
from tests.raid_steps import config_of
from tests.services.accounts.people import client_as
from tests.services.accounts.steps import actor_of
from tests.services.songs.library import drums, person, stored_song, upload
from tests.services.tournaments.night_driver import NightDriver
from tests.web.access_matrix import who_gets_in

pytestmark = pytest.mark.usefixtures("database")
OPEN = "/games/smasher/raids/"
EVERYONE = {"nobody", "spectator", "player", "admin", "host"}
ROUTES = {
    f"POST {OPEN}": EVERYONE - {"spectator"},
    f"POST {OPEN} code={{code}}": {"host"},
    "GET /raid/{code}/": EVERYONE,
    "POST /raid/{code}/join/": EVERYONE,
    "GET {match}": EVERYONE,
    "GET {match}ticket/": {"player", "admin", "host"},
    "GET {match}ticket/?projector": EVERYONE - {"nobody"},
}


def open_raid(host, **options):
    screen = host.post(OPEN, options).url
    outbox.relay()
    code = re.search(r'id="join-code">(\w+)', host.get(screen).text)[1]
    return screen.removesuffix("?projector"), code


def test_every_route_admits_those_that_it_should_and_nobody_else():
    roles = {"spectator": Role.SPECTATOR, "admin": Role.ADMIN}
    clients = {n: client_as(roles.get(n, Role.PLAYER), n) for n in sorted(EVERYONE - {"nobody"})}
    blanks = dict(zip(("match", "code"), open_raid(clients["host"]), strict=True))
    walked = {resolve(row.split()[1].split("?")[0].format(**blanks)).route for row in ROUTES}
    assert walked >= {str(pattern.pattern) for pattern in urls.urlpatterns}
    assert who_gets_in(ROUTES, clients | {"nobody": Client()}, blanks) == ROUTES
    assert clients["spectator"].get(blanks["match"]).url == f"{blanks['match']}?projector"
    assert (
        clients["admin"].get(f"/join/?code={blanks['code'].lower()}", follow=True).status_code
        == 200
    )


@pytest.mark.parametrize(
    ("path", "fields", "status"),
    [
        (OPEN, {"song": 9}, 400),
        (OPEN, {"level": "x"}, 400),
        (OPEN, {"code": "NOSUCH7"}, 404),
        ("/games/pong/raids/", {}, 400),
        ("/games/smasher/rooms/", {"play": "online", "mode": "raid"}, 400),
        ("/raid/NOSUCH7/join/", {}, 404),
    ],
)
def test_a_bad_request_opens_nothing(path, fields, status):
    assert Client().post(path, fields).status_code == status
    assert not Match.objects.exists()


def test_a_host_s_fourth_open_raid_calls_the_first_off():
    host = Client()
    paths = [open_raid(host)[0] for _ in range(4)]
    assert ["called off" in host.get(path).text for path in paths] == [True, False, False, False]


def test_a_guest_who_opens_a_raid_and_logs_in_is_still_its_host():
    host, account = Client(), client_as(Role.PLAYER, "account")
    path, code = open_raid(host)
    merge = GuestLoggedIn(actor_of(host).player_id, actor_of(account).player_id)
    with transaction.atomic():
        bus.publish(merge)
    outbox.relay()
    assert tickets.read(account.get(f"{path}ticket/?projector").json()["ticket"]).is_host
    assert "Start the raid" in account.get(f"{path}?projector").text
    assert account.post(OPEN, {"code": code}).status_code == 302


def test_a_private_song_is_raided_by_its_owner_alone_and_heard_only_while_that_lasts():
    owner, stranger = person("owner"), person("stranger")
    (made,) = upload(owner, {"drums.wav": drums()})
    charts = bus.ask(GetSong(owner.actor, made.song_id)).song.charts
    assert stranger.post(OPEN, {"song": charts[0].material.id}).status_code == 404
    path, _ = open_raid(owner, song=charts[1].material.id)

    material = config_of(stranger.get(path).text)["setup"]["material"]
    assert material["names"] == ["Easy", "Medium", "Hard", "Expert"]
    sizes = [len(chart["notes"]) for chart in material["charts"]]
    assert sizes == [chart.note_count for chart in charts]
    shared = {(c["lengthMs"], c["show"]["fromMs"], str(c["attacks"])) for c in material["charts"]}
    assert len(shared) == 1
    audio = material["charts"][0]["show"]["audio"]
    assert stranger.get(audio).status_code == 200
    store.cancel(path.split("/")[2], ())
    outbox.relay()
    assert stranger.get(audio).status_code == 404
    assert "drums" not in stranger.get(path).text.lower()


def test_a_gm_plans_a_set_of_songs_and_a_removed_song_gives_way(guest):
    gm = client_as(Role.GM, "gm")
    song = stored_song(actor_of(gm))
    material = song.charts.first().material()
    first = RaidPlan("Raid", "smasher", (RaidRound({}),))
    night = NightDriver(guest, 1, first, gm=actor_of(gm))
    form = f"/n/{night.code}/items/{night.board().items[0].id}/"
    assert song.title in gm.get(form).text
    offered = re.findall(r'<option value="(\d{4,})"', gm.get(form).text)[0]
    fields = {
        "name": "Set",
        "round_0": 2,
        "round_3": offered,
        "level": 0,
        "teams": 2,
        "tap_along": 1,
    }
    assert gm.post(form, fields).status_code == 302
    assert [each.options["song"] for each in night.board().items[0].plan.rounds] == [
        2,
        int(offered),
    ]
    item = Client().get(f"/api/v1/nights/{night.code}").json()["items"][0]
    assert (item["plan"], item["raid"]["rounds"][1]["teams"]) == (None, 2)

    with transaction.atomic():
        bus.publish(MaterialRemoved(material.source_id))
    outbox.relay()
    assert [each.options["song"] for each in night.board().items[0].plan.rounds] == [2, 0]
    night.start()
    for page in ("", "console/", "screen/", "report/"):
        assert "Set" in gm.get(f"/n/{night.code}/{page}").text
