"""Plays a seat over a real socket with the game's own AI, to leave real matches behind."""

import json
import time
from contextlib import suppress

import msgspec
from websockets.exceptions import ConnectionClosed

from fliperama.contracts.catalogue import find_game
from fliperama.contracts.game import Input
from tests.match_socket import MatchSocket

FRAME_S = 0.04


class Follower:
    """Keeps a copy of a match from what its socket says."""

    def __init__(self, game, line):
        self.game, self.line, self.state = game, line, None
        self._status, self._applied = ["waiting"], []

    def catch_up(self):
        """Returns the match's time, or None while it stands still."""
        self.line.say("ping", 0, 0)
        while (message := json.loads(self.line.socket.recv(30)))[0] != "echo":
            self._take(*message)
        if self._status[0] != "running" or message[2] < self._status[2]:
            return None
        return self.game.timing.to_time(self._status[1] + message[2] - self._status[2])

    def _take(self, kind, *fields):
        if kind == "snapshot":
            self.state, self._applied = msgspec.convert(fields[0], self.game.state_type), []
        elif kind == "status":
            self._status = fields
        elif kind in ("ack", "relay"):
            self._applied.append(Input(*fields[-3:]))
        elif kind == "verdict":
            self.state = self.game.rules.advance(self.state, self._applied, fields[0])[0]
            self._applied = []


def play(arcade, person, match_id, game_id, level="hard", until=lambda state: False, then="pause"):
    """Plays to the end, or until the state satisfies `until`, and then pauses or leaves."""
    game, given = find_game(game_id), person.http.get(f"/m/{match_id}/ticket/").json()
    line, sent_until = MatchSocket(arcade, match_id, given["ticket"]), -1
    match = Follower(game, line)
    line.say("ready")
    with line.socket, suppress(ConnectionClosed):
        while not (match.state and until(match.state)):
            if (now := match.catch_up()) is not None:
                for seat in given["seats"]:
                    for move in game.bot(match.state, seat, level):
                        if sent_until < move.time <= now:
                            line.say("act", 0, seat, move.time, move.value)
                line.say("mark", sent_until := now)
            time.sleep(FRAME_S)
        line.say(then)
        match.catch_up()
