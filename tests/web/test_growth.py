"""Fetches every page and API list with few rows and with many, and counts what each costs."""

import re
from uuid import uuid4

import msgspec
import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import URLResolver, get_resolver, resolve
from django.utils import timezone

from fliperama import bus
from fliperama.bus import local, outbox
from fliperama.bus.models import OutboxEvent
from fliperama.contracts import chat, groups, lobby, moderation, social
from fliperama.contracts.access import MakeScreenLink
from fliperama.contracts.accounts import Role
from fliperama.contracts.invitation_links import MakeInvitationLink
from fliperama.contracts.matches import LiveMatch, MatchKind
from fliperama.contracts.tournaments.nights import CreateNight, JoinNight
from fliperama.contracts.tournaments.seasons import CreateSeason
from fliperama.runtime.models import RateLimitUsage
from fliperama.services.accounts import tokens
from fliperama.services.accounts.models import Login, User
from fliperama.services.chat import inbox
from fliperama.services.chat.models import Notification
from fliperama.services.matches.models import Match
from fliperama.services.songs.models import Job
from fliperama.services.songs.saving import add_version
from fliperama.web.api.urls import ROUTES as API
from tests.services.accounts.people import client_as
from tests.services.songs.library import LABEL, stored_song
from tests.services.stats.results import deliver, member, result
from tests.services.tournaments.night_driver import NightDriver, plan
from tests.web.tournaments.driver import award, create, info

FEW, MANY = 2, 4
EVERYONE = chat.ChatChannel(chat.ChatScope.EVERYONE)
BOARD = "end_ms.sunset-drive.medium"
WITH_ROWS = """
    /rooms/ /watch/ /friends/ /r/{room}/ /services/
    /chat/ /chat/private/ /chat/everyone/ /chat/room-{room}/ /chat/muted/ /chat/reports/
    /inbox/
    /history/ /history/export.csv /history/export.json
    /statistics/ /statistics/export.csv /statistics/export.json
    /leaderboards/ /leaderboards/?game=smasher&board={board}
    /leaderboards/export.csv /leaderboards/export.json
    /games/smasher/catalogue/ /games/smasher/board/?mode=fight
    /tournaments/ /t/{open}/ /t/{open}/entrants/ /t/{open}/seeds/
    /t/{running}/ /t/{running}/projector/ /t/{running}/entrants/ /n/{night}/screen/
    /t/{running}/report/ /t/{running}/report.csv /t/{running}/report.json
    /t/{running}/entrants/{entrant}/report/
    /t/{running}/entrants/{entrant}/report.csv /t/{running}/entrants/{entrant}/report.json
    /nights/ /n/{night}/console/ /n/{played}/ /n/{played}/report/ /n/{played}/report.csv
    /n/{played}/report.json /n/{night}/edit/ /api/v1/nights /api/v1/nights/{played} /api/v1/seasons
    /seasons/{season}/ /seasons/{season}/report.csv /seasons/{season}/report.json /seasons/new/
    /api/v1/seasons/{season}
    /accounts/admin/ /accounts/settings/ /accounts/tokens/
    /songs/ /songs/{song}/ /songs/uploads/{job}/ /tournaments/new/ /api/v1/songs
    /api/v1/rooms /api/v1/me/rooms /api/v1/rooms/{room} /api/v1/matches /api/v1/history
    /api/v1/leaderboards/pong /api/v1/leaderboards/smasher/boards/{board}
    /api/v1/tournaments /api/v1/tournaments/{running}
    /moderation/log/ /t/{open}/moderation/ /api/v1/moderation/log /api/v1/moderation/players
    /groups/ /groups/{group}/ /api/v1/groups /api/v1/groups/{group} /api/v1/accounts
    /accounts/invitations/ /api/v1/invitation-links /accounts/screens/ /api/v1/screen-links
"""
# Forms, and pages about one thing, whose size the arcade's data does not decide.
WITHOUT_ROWS = """
    / /accounts/admin/<uuid:player_id>/ /accounts/pictures/<slug:digest>.webp /accounts/deleted/
    /accounts/confirm/<token>/
    /accounts/inactive/ /accounts/login/ /accounts/login/code/ /accounts/logout/
    /accounts/merge/ /accounts/profile/ /accounts/reset/ /accounts/reset/<uidb64>/<token>/
    /accounts/settings/delete/ /accounts/settings/email/ /accounts/settings/password/
    /accounts/settings/totp/ /accounts/setup/<slug:token>/ /accounts/signup/
    /accounts/tokens/bot/ /api/v1/ /api/v1/docs /api/v1/games /api/v1/leaderboards/<game>/boards
    /api/v1/matches/<match_id> /api/v1/matches/<match_id>/replay
    /api/v1/matches/<match_id>/report /api/v1/me /api/v1/openapi.json /api/v1/players
    /api/v1/tournaments/<code>/call /games/<slug:game_id>/ /games/<slug:game_id>/demo/
    /games/<slug:game_id>/quick/ /internal/play/<uuid:match_id> /join/ /language/ /settings/
    /m/<uuid:match_id>/ /m/<uuid:match_id>/rating/ /m/<uuid:match_id>/replay/
    /m/<uuid:match_id>/report.csv /m/<uuid:match_id>/report.json /m/<uuid:match_id>/report/
    /m/<uuid:match_id>/ticket/ /m/<uuid:match_id>/watch-replay/ /m/<uuid:match_id>/challenge/
    /nights/new/ /n/<slug:code>/items/new/ /n/<slug:code>/items/<id:item_id>/
    /seasons/<id:season_id>/edit/ /n/<slug:code>/raids/new/ /raid/<slug:code>/
    /t/<slug:code>/edit/ /t/<slug:code>/series/<slug:key>/
    /songs/<int:song_id>/preview/ /songs/audio/<slug:digest>/ /songs/quotas/
    /moderation/ /moderation/players/ /moderation/players/<uuid:player_id>/
    /api/v1/moderation/rules /api/v1/moderation/players/<player_id>
    /accounts/admin/add/ /accounts/card/ /accounts/device/ /accounts/let-in/
    /accounts/invitation/<slug:secret>/ /api/v1/access /api/v1/accounts/<player_id>
    /accounts/screen/<slug:secret>/ /groups/<uuid:group_id>/add/ /groups/<uuid:group_id>/erase/
    /groups/<uuid:group_id>/cards/ /groups/<uuid:group_id>/cards/<uuid:player_id>/
    /groups/<uuid:group_id>/from/<uuid:other_id>/ /groups/<uuid:group_id>/remove/<uuid:player_id>/
    /admin/ /manifest.webmanifest /brand/accent.css /brand/icon-<int:size>.png /brand/logo.webp
    /terms/ /accounts/admin/status/ /accounts/admin/appearance/ /accounts/admin/old-data/
    /accounts/admin/backups/ /accounts/admin/backups/<str:name>/ /accounts/admin/sso/
    /accounts/setup/<slug:token>/restore/ /accounts/settings/recovery-codes/
    /accounts/login/sso/ /accounts/login/sso/choice/ /accounts/login/<slug:provider_id>/callback/
    /accounts/settings/sso/
"""


class Crowd:
    """An admin, in whose every list each newcomer leaves a row."""

    def __init__(self):
        self.browser = client_as(Role.ADMIN, "Ada")
        self.me = self.browser.get("/statistics/").context["actor"]
        self.user = User.objects.get(username="Ada")
        token = tokens.make(self.user, "first")
        self.program = Client(headers={"Authorization": f"Bearer {token}"})
        self.room = self._open_room(self.me)
        self.open = create(self.browser)
        self.night = bus.ask(CreateNight(self.me, "Friday", (plan(),)))
        self.season = bus.ask(CreateSeason(self.me, "Spring", 3))
        self.people = []
        self.group = bus.ask(groups.MakeGroup(self.me, "7B"))
        self.song = stored_song(self.me)

    def grow_to(self, size):
        while len(self.people) < size:
            self.people.append(client := member(f"Player {len(self.people)}"))
            client.post(f"{self.open}join/")
            bus.ask(JoinNight(client.actor, self.night))
            self._play(client.actor)
            self._mingle(client.actor)
            tokens.make(self.user, client.actor.name)
            Login.objects.create(player_id=self.me.player_id)
            OutboxEvent.objects.create(name="Lost", body="{}", consumer="stats", is_set_aside=True)
        self.running = self._hold_tournament()
        self.played = self._hold_night()
        self.job = self._bring_a_pack(size)
        outbox.relay()
        Notification.objects.update(is_new=True)  # Reading the inbox has marked the earlier ones.

    def paths(self):
        entrants = info(self.running).entrants
        codes = {name: getattr(self, name).split("/")[2] for name in ("open", "running")}
        names = {"room": self.room, "board": BOARD, "entrant": entrants[0].id, **codes}
        names |= {"song": self.song.id, "job": self.job, "group": self.group, "night": self.night}
        names |= {"played": self.played, "season": self.season}
        return {path: path.format(**names) for path in WITH_ROWS.split()}

    def get(self, path):
        return (self.program if path.startswith("/api/") else self.browser).get(path)

    def _open_room(self, host):
        return bus.ask(lobby.OpenRoom(host, "pong", "duel", {}, MatchKind.ONLINE, "", True)).code

    def _play(self, other):
        duels = [result(self.me, other, is_rated=True, options={"points": 1}) for _ in range(5)]
        deliver(*duels, result(other, game="smasher", mode="fight"))
        fixture = msgspec.structs.replace(duels[0].fixture, match_id=uuid4(), room_code=self.room)
        Match.objects.create(
            id=fixture.match_id,
            fixture=msgspec.json.encode(fixture),
            seed=1,
            expires_at=timezone.now(),
            listing=msgspec.json.encode(LiveMatch(fixture, (0, 0), 0)),
        )

    def _mingle(self, other):
        room = self._open_room(other)
        bus.ask(social.Invite(other, room, self.me.player_id))
        bus.ask(lobby.JoinRoom(self.me, self._open_room(other)))
        bus.ask(lobby.EnterRoom(other, self.room))
        bus.ask(lobby.SetQueued(other, self.room, True))
        bus.ask(social.Befriend(other, self.me.player_id))
        bus.ask(social.ReportPresence(frozenset({other.player_id})))
        private = chat.ChatChannel(chat.ChatScope.PRIVATE, partner_id=self.me.player_id)
        for channel in (private, chat.ChatChannel(chat.ChatScope.ROOM, self.room), EVERYONE):
            message_id = bus.ask(chat.SendMessage(other, channel, "hello"))
        bus.ask(chat.ReportMessage(self.me, EVERYONE, message_id))
        bus.ask(moderation.SilencePlayer(self.me, other.player_id, 0))
        bus.ask(groups.MakeGroup(self.me, other.name))
        bus.ask(CreateSeason(self.me, other.name, 3))
        bus.ask(groups.AddMembers(self.me, self.group, (f"Pupil of {other.name}",)))
        bus.ask(MakeInvitationLink(self.me, 1, group_id=self.group))
        bus.ask(MakeScreenLink(self.me, self.open.split("/")[2]))
        pest = member(f"{other.name} too").actor
        bus.ask(chat.SetMuteState(self.me, pest.player_id, chat.MuteState.MUTED))

    def _bring_a_pack(self, size):
        results = [{"name": "A song", "song_id": stored_song(self.me).id} for _ in range(size)]
        add_version(self.song, f"{size:064}", [LABEL])
        return Job.objects.create(player_id=self.me.player_id, step="done", results=results).id

    def _hold_tournament(self):
        url = create(self.browser)
        for client in self.people:
            client.post(f"{url}join/")
        self.browser.post(f"{url}start/")
        while waiting := [s for s in info(url).series if is_due(s)]:
            award(self.browser, url, waiting[0].key)
        return url

    def _hold_night(self):
        people = [client.actor for client in self.people]
        night = NightDriver(None, people, gm=self.me, season_id=self.season).start()
        return night.ends_arena_with(*range(0, len(people), 2)).code


def is_due(series):
    return series.winner is None and all(side.entrant_id for side in series.sides)


def routes_in(resolver, prefix=""):
    for entry in resolver.url_patterns:
        route = prefix + str(entry.pattern)
        yield from routes_in(entry, route) if isinstance(entry, URLResolver) else [route]


def route_of(path):
    path = path.partition("?")[0]
    return resolve(path, API if path.startswith("/api/v1/") else None).route


def example_of(route):
    values = {"uuid": str(uuid4()), "channel": "everyone"}
    return "/" + re.sub(r"<(?:(\w+):)?\w+>", lambda found: values.get(found[1], "1"), route)


@pytest.fixture
def asks(monkeypatch):
    asked, answer = [], local.call_handler
    monkeypatch.setattr(
        local, "call_handler", lambda request: asked.append(request) or answer(request)
    )
    return asked


def test_no_page_makes_more_queries_or_asks_when_it_has_more_rows(database, asks, monkeypatch):
    monkeypatch.setattr(inbox, "MAX_TOASTS", 50)  # Or a few rows would fill the status already.

    def cost_and_size(path):
        for _ in range(2):  # A first reading may also write: it marks things as read.
            RateLimitUsage.objects.all().delete()
            asks.clear()
            with CaptureQueriesContext(connection) as queries:
                response = crowd.get(path)
                body = response.getvalue()
        assert response.status_code == 200, path
        return (len(queries), len(asks)), len(body)

    crowd, readings = Crowd(), []
    for size in (FEW, MANY):
        crowd.grow_to(size)
        readings.append({name: cost_and_size(path) for name, path in crowd.paths().items()})
    few, many = readings
    assert {name: many[name][0] for name in many} == {name: few[name][0] for name in few}
    assert [name for name in few if many[name][1] <= few[name][1]] == [], "These gained no rows"


def test_every_route_that_can_be_read_is_in_a_table(database):
    crowd = Crowd()
    examples = re.sub(r"{\w+}", "1", re.sub("{job}|{group}", str(uuid4()), WITH_ROWS)).split()
    others = {*routes_in(get_resolver()), *routes_in(get_resolver(API))}
    others -= set(map(route_of, examples))
    readable = {route for route in others if crowd.get(example_of(route)).status_code != 405}
    assert {f"/{route}" for route in readable} == set(WITHOUT_ROWS.split())
