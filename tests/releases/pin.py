"""Makes the golden files of the commit that is checked out. pytest runs it only when it is named.

It fills an arcade through its pages and sockets, which takes about four minutes of play.
"""

import json
import os
import re
import shutil
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta
from io import BytesIO
from pathlib import Path

from PIL import Image

from tests.backup.commands import python, succeeds
from tests.browser.world import LONG_NAME, PASSWORD, Person, add_nicknames, first_admin, hold
from tests.releases import views
from tests.releases.players import play
from tests.services.songs.library import drums, stepfile
from tools.harness.arcade import Arcade, wait_for

WORDS = [
    *("Gil", "Ana", LONG_NAME, "Caio", "Robby", "Zé", "Fê", "Scoreboard"),
    *("Noite em Recife", "Garage", "Saturday cup", "Friday night", "Swiss evening", "Party"),
    *("Quem joga Pong? 🕹", "Good luck <tonight>", "See you in the room", "Ana had to catch a bus"),
]
# Rows that a stopped arcade on one machine lacks, and those of tables that our libraries add.
BY_HAND = """
import django; django.setup()
from allauth.account.models import EmailAddress, EmailConfirmation
from django.contrib.auth.models import Group, Permission
from django.core.cache import cache
from django.utils import timezone
from fliperama.bus.models import OutboxEvent
from fliperama.services.lobby.models import Presence, Seeker
from fliperama.services.matches.models import Lease
EmailConfirmation.create(EmailAddress.objects.first())
Group.objects.create(name="Unused").permissions.add(Permission.objects.first())
cache.set("unused", 1)
Presence.objects.create(player_id=Seeker.objects.get().player_id, seen_at=timezone.now())
Lease.objects.create(address="192.0.2.1:8000", until=timezone.now())
OutboxEvent.objects.create(name="MatchFinished", body="{}", error="Damaged", is_set_aside=True)
"""


class Evening:
    def __init__(self, arcade):
        self.arcade, self.gil = arcade, first_admin(arcade, "Gil")
        self.ana, self.bia, self.caio, gone = (
            Person(arcade).register(name) for name in ("Ana", LONG_NAME, "Caio", "Leaver")
        )
        self.guest = Person(arcade)
        self.matches, self.unfinished, self.pages = {}, {}, []
        gone.send("/accounts/settings/delete/", password=PASSWORD)
        self._bring_songs()
        with ThreadPoolExecutor(24) as self._pool:
            self._plays = []
            self._play_pong()
            self._play_smasher()
            for finished in self._plays:
                finished.result()
        self._compete()
        self._meet()
        self._set_up_accounts()

    def _bring_songs(self):
        sound = [drums(12, file_format="OGG", seed=seed) for seed in (0, 1)]
        files = {"a.sm": stepfile("Noite em Recife", "a.ogg"), "a.ogg": sound[0]}

        def add(person, files):
            job = person.upload(files)
            return wait_for(lambda: person.http.get(job).headers.get("location"), "the song")

        shared, private = add(self.gil, files), add(self.ana, {"Garage.ogg": sound[1]})
        self.gil.send(f"{shared}publish/", is_published=1)
        quotas = {"uploaders": 0, "songs_per_player": 40, "mb_per_player": 700, "mb_in_all": 9000}
        self.gil.send("/songs/quotas/", **quotas)
        self.chart_id = self.gil.http.get("/api/v1/songs").json()["items"][0]["charts"][0]["id"]
        self.pages += [("gil", shared), ("ana", private), ("gil", "/songs/quotas/")]

    def _start(self, name, game, way, *people, bots=(), rules=None, **options):
        room = people[0].open_room(game, way, **options)
        if way == "online":
            people[0].send(f"{room}options/", **options, **rules or {})
            for person in people[1:]:
                person.send(f"{room}join/")
            for seat in bots:
                people[0].send(f"{room}bot/{seat}/", level="easy")
            people[0].post(f"{room}start/")
        self.matches[name] = people[0].match_in(room)
        return self.matches[name]

    def _play(self, name, game, way, *people, level="hard", **more):
        match_id = self._start(name, game, way, *people, **more)
        for person in people:
            self._plays.append(self._pool.submit(play, self.arcade, person, match_id, game, level))

    def _pause(self, game, until, **options):
        way = "ai:hard" if game == "pong" else "solo"
        match_id = self._start("paused", game, way, self.caio, **options)
        self.unfinished[self.matches.pop("paused")] = game
        arguments = self.arcade, self.caio, match_id, game, "easy" if game == "pong" else "hard"
        self._plays.append(self._pool.submit(play, *arguments, until))

    def _play_pong(self):
        gil, ana, bia = self.gil, self.ana, self.bia
        short = {"points": 2, "speed": 2, "level": "easy"}
        self._play("pong-duel-ai", "pong", "ai:hard", self.guest, **short)
        self._play("pong-duel-assisted", "pong", "ai:easy", ana, paddle_percent=150, **short)
        self._play("pong-duel-one-screen", "pong", "local", gil, **short)
        self._play("pong-duel-rated", "pong", "online", ana, bia, rules={"is_rated": 1}, **short)
        self._play("pong-doubles", "pong", "online", gil, ana, bots=(2, 3), mode="doubles", **short)

        def has_scored(state):
            return any(tally.points for tally in state.tallies)

        match_id = self._start("pong-duel-forfeit", "pong", "online", gil, bia, points=9, speed=2)
        for person, ending in ((gil, ()), (bia, (has_scored, "leave"))):
            arguments = self.arcade, person, match_id, "pong", "easy", *ending
            self._plays.append(self._pool.submit(play, *arguments))
        self._pause("pong", has_scored, points=9, speed=2)

    def _play_smasher(self):
        ana, easy = self.ana, {"difficulty": 0}
        for mode in ("fight", "attack", "campaign", "tutorial"):
            self._play(f"smasher-{mode}", "smasher", "solo", ana, mode=mode, **easy)
        self._play("smasher-practice", "smasher", "solo", ana, mode="practice", section=2, rate=90)
        self._play("smasher-uploaded", "smasher", "solo", ana, mode="attack", song=self.chart_id)
        self._play("smasher-assisted", "smasher", "solo", self.bia, window_percent=150, **easy)
        self._play("smasher-duel", "smasher", "online", self.gil, self.bia, mode="duel", **easy)
        for song in (1, self.chart_id):
            self._pause("smasher", lambda state: state.runs[0].note > 2, mode="attack", song=song)

    def _compete(self):
        gil, players = self.gil, (self.ana, self.bia, self.gil, self.caio)
        on_a_song = {"game": "smasher", "smasher-song": self.chart_id}
        later = f"{datetime.now(UTC) + timedelta(days=9):%Y-%m-%dT%H:%M}"
        waiting = hold(gil, "Saturday cup", players, starts_at=later, **on_a_song)
        self.guest.send(f"{waiting}follow/")
        ruled = hold(gil, "Friday night", players[:2])
        party = hold(gil, "Party", format="double", entry="party")
        add_nicknames(gil, party, ["Zé", "Duda", "Edu", "Fê"])
        swiss = hold(gil, "Swiss evening", players, format="swiss", **{"pong-points": 1})
        for path in (ruled, party):
            gil.send(f"{path}start/")
        series = gil.find(ruled, r'href="(/t/\w+/series/[\w-]+/)"')
        winner = gil.find(series, r'<option value="(\d+)"')
        gil.send(series, ruling="award", winner=winner, note="Ana had to catch a bus")
        gil.send(f"{swiss}start/")
        for player in players:
            player.send(f"{swiss}ready/")
        self.running, api = swiss, f"/api/v1/tournaments/{swiss.split('/')[2]}"

        def first_round():
            found = re.findall(r'"match_id": "([\w-]{36})"', gil.http.get(api).text)
            return found if len(found) == 2 else None

        with ThreadPoolExecutor(4) as pool:
            for match_id in wait_for(first_round, "the first round"):
                self.matches["pong-duel-tournament"] = match_id
                for player in players:
                    if player.find(f"/m/{match_id}/ticket/", r'"seats": \[(\d?)'):
                        pool.submit(play, self.arcade, player, match_id, "pong", "easy")
        self.tournaments = [waiting, ruled, party, swiss]

    def _meet(self):
        gil, ana, bia = self.gil, self.ana, self.bia
        self.room = gil.open_room("pong", "online:public")
        ana.send(f"{self.room}watch/")
        gil.send(f"{self.room}invite/", name="Caio")
        for person, name in ((ana, "Gil"), (gil, "Ana"), (bia, "Gil")):
            person.send("/friends/add/", name=name)
        ana.post("/chat/everyone/send/", text="Quem joga Pong? 🕹")
        ana.post(f"/chat/private-{gil.id}/send/", text="Good luck <tonight>")
        ana.post(f"/chat/room-{self.room.split('/')[2]}/send/", text="See you in the room")
        line = gil.find("/chat/everyone/", r"/chat/everyone/report/(\d+)/")
        gil.send(f"/chat/everyone/report/{line}/")
        self.caio.send("/chat/mute/", name=LONG_NAME, silence="blocked")

    def _set_up_accounts(self):
        picture = BytesIO()
        Image.new("RGB", (64, 64), "magenta").save(picture, "PNG")
        proof = {"csrfmiddlewaretoken": self.ana.http.cookies["fliperama_csrf"]}
        files = {"picture": ("me.png", picture.getvalue())}
        self.ana.http.post("/accounts/profile/picture/", data=proof, files=files)
        form = self.bia.http.get("/accounts/settings/totp/").text
        sealed = re.search(r'name="sealed" value="([^"]+)"', form)[1]
        self.totp = re.search(r"totp-key[^>]*>([A-Z2-7 ]+)", form)[1].replace(" ", "")
        code = views.totp_code(self.totp)
        self.bia.send("/accounts/settings/totp/", sealed=sealed, code=code, password=PASSWORD)
        Person(self.arcade).post("/accounts/login/", login="Gil", password="wrong")
        succeeds(self.arcade.data_dir, "fliperama", "user", "add-bot", "Robby")
        self.people = {"guest": {"cookies": dict(self.guest.http.cookies)}}
        for name in ("gil", "ana", "bia", "caio"):
            person = getattr(self, name)
            made = person.post("/accounts/tokens/", name="Scoreboard", password=PASSWORD)
            token = re.search(r"flp_[\w-]{20,}", made.text)[0]
            self.people[name] = {"cookies": dict(person.http.cookies), "token": token}

    def addresses(self):
        """Pairs of who looks, and at what."""
        room, pages = self.room.split("/")[2], list(self.pages)
        shared = "/history/ /history/export.json /statistics/export.json?game=pong /songs/"
        for who in self.people:
            pages += [(who, path) for path in shared.split()]
            if who != "guest":
                pages += [(who, f"/api/v1/{path}") for path in ("me", "history", "songs")]
        gils = f"""
            /friends/ /inbox/ /chat/everyone/ /chat/private-{self.ana.id}/ /chat/room-{room}/
            /chat/reports/ /accounts/admin/ /accounts/tokens/ /accounts/avatar/{self.ana.id}/
            /rooms/ {self.room} /api/v1/rooms/{room} /tournaments/ /api/v1/tournaments
            /leaderboards/ /api/v1/leaderboards/pong /api/v1/leaderboards/smasher/boards
        """
        pages += [("gil", path) for path in gils.split()] + [("caio", "/chat/muted/")]
        for board in self.gil.http.get("/api/v1/leaderboards/smasher/boards").json():
            pages.append(("gil", f"/api/v1/leaderboards/smasher/boards/{board['id']}"))
        for path in self.tournaments:
            pages += [("gil", path), ("gil", f"/api/v1/tournaments/{path.split('/')[2]}")]
        pages.append(("gil", f"{self.tournaments[1]}report/"))
        for match_id in self.matches.values():
            pages += [("gil", f"/m/{match_id}/report/")]
            pages += [("gil", f"/api/v1/matches/{match_id}/report")]
        return pages


def empty_tables(data_dir):
    with closing(sqlite3.connect(data_dir / "fliperama.sqlite3")) as database:
        names = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return [n for (n,) in names if not database.execute(f"SELECT 1 FROM {n}").fetchone()]


def test_pin(tmp_path):
    commit = subprocess.check_output(["git", "rev-parse", "--short=7", "HEAD"], text=True)
    target, arcade = Path(__file__).with_name(commit.strip()), Arcade(tmp_path)
    arcade.start()
    try:
        evening = Evening(arcade)
        (target / "replays").mkdir(parents=True)
        for name, match_id in evening.matches.items():
            (target / "replays" / f"{name}.json").write_bytes(evening.gil.replay(match_id))
        addresses = evening.addresses()
        evening.guest.post("/games/smasher/seek/")
    finally:
        arcade.stop()
    assert python(arcade.data_dir, "-c", BY_HAND, secret_key="unused").returncode == 0
    assert empty_tables(arcade.data_dir) == []
    pinned_at = os.environ["PINNED_AT"] = datetime.now(UTC).isoformat()
    succeeds(arcade.data_dir, "fliperama", "backup", target / "backup.zip")
    shutil.rmtree(arcade.data_dir / "static")
    shutil.make_archive(target / "data", "zip", arcade.data_dir)

    with Arcade(tmp_path, module="tests.releases.back_then") as arcade:
        clients = {who: views.client_of(arcade, p) for who, p in evening.people.items()}
        shown = [[who, path, views.view(clients[who], path, WORDS)] for who, path in addresses]
        paused = {i: views.snapshot(arcade, clients["caio"], i) for i in evening.unfinished}
    facts = {"pinned_at": pinned_at, "people": evening.people, "totp": evening.totp}
    facts |= {"words": WORDS, "running": evening.running, "games": evening.unfinished}
    lines = (f'"{key}": {json.dumps(value)}' for key, value in (facts | {"paused": paused}).items())
    rows = ",\n".join(json.dumps(row) for row in shown)
    (target / "shown.json").write_text("{" + ",\n".join(lines) + f',\n"shown": [\n{rows}\n]}}\n')
