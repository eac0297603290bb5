"""An arcade on a busy evening, filled through its own forms."""

import re
from datetime import UTC, datetime, timedelta

from fliperama.contracts.accounts import Role
from tests.services.songs.library import drums, stepfile
from tests.web.tournaments.driver import SETTINGS
from tools.harness.arcade import Visitor, wait_for

PASSWORD = "neon horizon 88"
LONG_NAME = "Maria_Aparecida_Wwww"


class Person(Visitor):
    def register(self, name, path="/accounts/signup/"):
        email = f"{len(name)}{name[0]}@example.org"
        doors = {"admits_guests": "on", "admits_signups": "on", "new_password": PASSWORD}
        self.send(path, name=name, username=name, email=email, password1=PASSWORD, **doors)
        self.id = self.http.get("/api/v1/players", params={"name": name}).json()["id"]
        return self

    def send(self, path, **fields):
        """Returns where the form leads."""
        response = self.post(path, **fields)
        assert response.status_code in (204, 302), (path, response.text)
        return response.headers.get("location")

    def find(self, path, pattern):
        return wait_for(lambda: re.search(pattern, self.http.get(path).text), pattern)[1]

    def upload(self, files):
        """Returns the path of the job."""
        headers = {"X-CSRFToken": self.http.cookies["fliperama_csrf"]}
        listed = [{"name": name, "size": len(data)} for name, data in files.items()]
        job = self.http.post("/songs/uploads/", json=listed, headers=headers).json()
        whole, size = b"".join(files.values()), job["pieceBytes"]
        headers["Content-Type"] = "application/octet-stream"
        for number, start in enumerate(range(0, len(whole), size)):
            piece = whole[start : start + size]
            self.http.post(f"{job['url']}pieces/{number}/", content=piece, headers=headers)
        self.send(f"{job['url']}finish/")
        return job["url"]

    def cookies(self):
        url = str(self.http.base_url)
        return [{"name": n, "value": v, "url": url} for n, v in self.http.cookies.items()]


def first_admin(arcade, name):
    return Person(arcade).register(name, re.search(r"/accounts/setup/\S+", arcade.output)[0])


def add_nicknames(gm, path, names):
    gm.send(f"{path}entrants/", row_name=names, row_ticked=[*range(len(names))], confirm="add")


def hold(gm, name, players=(), **changes):
    """Returns the path of a tournament that the players have entered."""
    path = gm.send("/tournaments/new/", **SETTINGS | {"name": name} | changes)
    path = path.removesuffix("entrants/")
    for player in players:
        player.send(f"{path}join/")
    return path


class World:
    """Gil is its admin. `names` fills the blanks in the addresses of its pages."""

    def __init__(self, arcade):
        self.gil = first_admin(arcade, "Gil")
        self.ana, self.bia = (Person(arcade).register(name) for name in ("Ana", LONG_NAME))
        pack = {"a.sm": stepfile("Noite em Recife"), "song.wav": drums(20), "notes.mp3": b"no"}
        job = self.gil.upload(pack | {"Garage.ogg": drums(12, file_format="OGG", seed=1)})
        self.names = {"job": job, "ana": self.ana.id, **self._meet(), **self._compete()}
        self.names |= self._teach() | self._hold_nights(arcade)
        self._talk()
        self.names["song"] = self.gil.find(job, r'(?s)Songs added.*href="(/songs/\d+/)"')
        self.gil.post("/accounts/tokens/", name="Scoreboard", password=PASSWORD)

    def _meet(self):
        room = self.gil.open_room("pong", "online:public")
        self.ana.send(f"{room}watch/")
        other = self.bia.open_room("smasher", "online:public", mode="duel")
        self.bia.send(f"{other}invite/", name="Gil")
        self.ana.send("/friends/add/", name="Gil")
        self.gil.send("/friends/add/", name=LONG_NAME)
        return {"room": room, "other_room": other}

    def _compete(self):
        gil, players = self.gil, (self.gil, self.ana, self.bia)
        tomorrow = f"{datetime.now(UTC) + timedelta(days=1):%Y-%m-%dT%H:%M}"
        paths = {
            "open": hold(gil, "Saturday cup", players, starts_at=tomorrow),
            "finished": hold(gil, "Friday night", players[:2]),
            "swiss": hold(gil, "Swiss evening", players, format="swiss", best_of=3),
        }
        for kind in ("double", "round_robin"):
            paths[kind] = hold(gil, f"Party {len(paths)}", format=kind, entry="party")
            add_nicknames(gil, paths[kind], ["Zé", "Caio", "Duda", "Edu", "Fê"])
        for kind in ("finished", "swiss", "double", "round_robin"):
            gil.send(f"{paths[kind]}start/")
        series = gil.find(paths["finished"], r'href="(/t/\w+/series/[\w-]+/)"')
        entrant = gil.find(series, r'<option value="(\d+)"')
        gil.send(series, ruling="award", winner=entrant, note="Ana had to catch a bus")
        paths["night"] = gil.send("/nights/new/", preset="party").removesuffix("console/")
        for player in players:
            player.send(f"{paths['night']}join/")
        return {**paths, "series": series, "entrant": entrant}

    def _hold_nights(self, arcade):
        """One is in its arena, and the other has gone straight to its final and ended."""
        gil, season = self.gil, self.gil.send("/seasons/new/", name="Spring", counted_nights=3)
        form = {"preset": "party", "season": season.split("/")[2]}
        arena, played = (gil.send("/nights/new/", **form).removesuffix("console/") for _ in "ab")
        gil.send(f"{arena}join/")
        gil.send(f"{arena}announce/", text="Pizza in ten minutes")
        for name in ("Rui", LONG_NAME):
            Person(arcade).send(f"{played}join/", display_name=name)
        for _ in range(2):
            gil.send(gil.find(f"{played}console/", r'formaction="(\S+/skip/)"'))
        for night in (arena, played):
            gil.send(f"{night}start/")
        final = gil.find(played, r'href="(/t/\w+/)"') + "series/winners-1-1/"
        gil.send(final, ruling="award", winner=gil.find(final, r'<option value="(\d+)"'))
        gil.find(played, '(id="podium")')
        item = gil.find(f"{arena}console/", r'href="(\S+/items/\d+/)"')
        return {"arena": arena, "played": played, "season": season, "item": item}

    def _teach(self):
        club, group = (self.gil.send("/groups/", name=name) for name in ("Chess club", "6B"))
        for path, name in ((club, "Rui"), (group, "Maria Eduarda dos Santos Albuquerque")):
            self.gil.post(f"{path}add/", row_name=[name], row_ticked=[0], confirm="add")
        member = self.gil.find(group, r'data-author="([\w-]+)"')
        link = self.gil.post("/accounts/invitations/", role=Role.PLAYER.value, hours=1)
        invitation = re.search(r"/accounts/invitation/[\w-]+/", link.text)[0]
        club_id = club.split("/")[2]
        return {"group": group, "club": club_id, "member": member, "invitation": invitation}

    def _talk(self):
        for person, text in ((self.ana, "Who plays Pong?"), (self.bia, "w" * 200)):
            person.post("/chat/everyone/send/", text=text)
        self.ana.post(f"/chat/private-{self.gil.id}/send/", text="Good luck tonight")
        line = self.ana.find("/chat/everyone/", r"(?s).*/chat/everyone/report/(\d+)/")
        self.ana.send(f"/chat/everyone/report/{line}/")
        self.gil.send("/chat/mute/", name=LONG_NAME, silence="muted")

    def start_a_public_match(self):
        room = self.ana.open_room("pong", "online:public", points=11)
        self.ana.send(f"{room}bot/1/", level="easy")
        self.ana.post(f"{room}start/")
        return self.ana.match_in(room)

    def start_a_rated_match(self):
        room = self.ana.open_room("pong", "online", points=1)
        self.ana.send(f"{room}options/", points=1, is_rated=1)
        self.bia.send(f"{room}join/")
        self.ana.post(f"{room}start/")
        return self.ana.match_in(room)
