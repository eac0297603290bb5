"""A raid on a real server, driven through its pages and by hand on its sockets."""

import json
import re

import msgspec

from fliperama.contracts.game import Setup
from fliperama.games.smasher import rules
from tests.match_socket import MatchSocket
from tools.harness.arcade import Visitor

ENTER, MARK = 20, 10


def config_of(page):
    return json.loads(re.search(r'id="match-config"[^>]*>(.*?)</script>', page, re.DOTALL)[1])


class LiveRaid:
    def __init__(self, arcade, **options):
        self.arcade, self.host = arcade, Visitor(arcade)
        opened = self.host.post("/games/smasher/raids/", **{"tap_along": 0, **options})
        self.path = opened.headers["location"].removesuffix("?projector")
        self.id = self.path.split("/")[2]
        page = self.host.http.get(f"{self.path}?projector").text
        self.code, config = re.search(r'id="join-code">(\w+)', page)[1], config_of(page)
        easy = msgspec.convert(config["setup"], Setup).material["charts"][0]
        self.state = rules.start(Setup("", {}, (0,), easy), config["seed"])

    def screen(self, visitor=None):
        reply = (visitor or self.host).http.get(f"{self.path}ticket/?projector")
        return MatchSocket(self.arcade, self.id, reply.json()["ticket"])

    def guest(self, name):
        visitor = Visitor(self.arcade)
        joined = visitor.post(f"/raid/{self.code}/join/", display_name=name)
        assert joined.headers["location"] == self.path
        return visitor

    def phone(self, visitor):
        return MatchSocket(self.arcade, self.id, visitor.ticket(self.id))

    def enter(self, name, time=0):
        visitor = self.guest(name)
        phone = self.phone(visitor)
        phone.say("play", time, ENTER)
        return visitor, phone


def frame_where(screen, is_so, others=()):
    """Reads frames until one is so. Meanwhile the other sockets show that they are alive."""
    for _ in range(600):
        if is_so(frame := screen.hear("frame", others=others)[1]):
            return frame
        for other in others:
            other.say("ping", 0, 0)
    raise TimeoutError("No such frame came")
