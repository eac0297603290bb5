"""Schemathesis against a real server. Real ids are mixed in, so that it gets past the 404s."""

from collections import Counter
from random import Random
from uuid import uuid4

import httpx
import pytest
import requests
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

from tests.match_socket import MatchSocket
from tests.web.api.test_access import ITEM
from tools.harness.arcade import Arcade, wait_for
from tools.harness.tokens import add_bots, add_person, client_options, new_token

EXAMPLES = 10
PLAN = {"name": "Friday", "game": "pong", "format": "double"}
CHECKS = [not_a_server_error, response_schema_conformance]


class World:
    """Things to ask about. Each operation gets new ones, since the last may have ended them."""

    def __init__(self, arcade):
        self._codes, self._nights = [], []
        self._for_staff = {
            "Nights": self._night,
            "Groups": self._group,
            "Accounts and access": self._group,  # So that no bot is renamed or deleted.
            "Invitation links": dict,
        }
        tokens = [add_person(arcade, "Ada", "admin"), *add_bots(arcade, ["Ana", "Bia", "Caio"])]
        self.admin, *self.bots = (httpx.Client(**client_options(arcade, token)) for token in tokens)
        self.player_ids = [bot.get("/me").json()["id"] for bot in self.bots]
        self.board = self.admin.get("/leaderboards/smasher/boards").json()[0]["id"]
        self.match_ids = [self._start_match() for _ in range(2)]
        self._forfeit(arcade, self.match_ids[0])

    def situations(self, operation):
        """Each is a caller, and real values for parameters and fields by their names."""
        common = {
            "game": ["pong", "smasher"],
            "board": [self.board],
            "match_id": self.match_ids,
            "player_id": self.player_ids,
            "player_ids": [self.player_ids[2:]],
            "level": ["easy"],
            "seat": [1, 2],
        }
        if operation.path.startswith("/api/v1/rooms/"):
            room = self.bots[1].post("/rooms", json={"game": "pong", "mode": "doubles"}).json()
            return [(bot, common | {"code": [room["code"]]}) for bot in self.bots[1:]]
        if make := self._for_staff.get(operation.tags[0]):
            return [(self.admin, common | make())]
        callers = [self.admin] if "Running" in operation.tags[0] else [self.admin, self.bots[0]]
        if operation.path.startswith("/api/v1/tournaments/"):
            tournaments = [self._tournament(phase) for phase in ("open", "running")]
            return [(caller, common | each) for each in tournaments for caller in callers]
        return [(caller, common) for caller in callers]

    def clear(self):
        """A GM may have only so many events open."""
        while self._nights:
            self.admin.put(f"/nights/{self._nights.pop()}/phase", json={"phase": "cancelled"})
        while self._codes:
            self.admin.put(f"/tournaments/{self._codes.pop()}/phase", json={"phase": "cancelled"})

    def _night(self):
        plan = {"name": "Friday", "items": [ITEM] * 2}
        night = self.admin.post("/nights", json=plan).json()
        self._nights.append(night["code"])
        return {"code": [night["code"]], "item_id": [item["id"] for item in night["items"]]}

    def _group(self):
        group_id = self.admin.post("/groups", json={"name": uuid4().hex}).json()["id"]
        added = self.admin.post(f"/groups/{group_id}/members", json={"names": ["Edu"]})
        (member,) = added.json()["cards"]
        return {"group_id": [group_id], "player_id": [member["player_id"]]}

    def _tournament(self, phase):
        code = self.admin.post("/tournaments", json=PLAN).json()["code"]
        self._codes.append(code)
        entrants = {"player_ids": self.player_ids[:2]}
        added = self.admin.post(f"/tournaments/{code}/entrants", json=entrants).json()["entrants"]
        if phase == "running":
            self.admin.put(f"/tournaments/{code}/phase", json={"phase": phase})
        ids = [entrant["id"] for entrant in added]
        return {"code": [code], "entrant_id": ids, "key": ["winners-1-1", "final-1-1"]}

    def _start_match(self):
        host, rival, _ = self.bots
        code = host.post("/rooms", json={"game": "pong", "is_public": True}).json()["code"]
        rival.post(f"/rooms/{code}/join")
        match_id = host.post(f"/rooms/{code}/start").json()["match_id"]
        wait_for(lambda: host.get(f"/matches/{match_id}").is_success, "the match")
        return match_id

    def _forfeit(self, arcade, match_id):
        urls = [bot.post(f"/matches/{match_id}/ticket").json()["url"] for bot in self.bots[:2]]
        clients = [MatchSocket(arcade, match_id, url.partition("ticket=")[2]) for url in urls]
        for client in clients:
            client.say("ready")
        clients[0].hear("status", "running", others=clients)
        clients[0].say("leave")
        wait_for(lambda: self.admin.get(f"/matches/{match_id}/replay").is_success, "the replay")


def fuzz(operation, situations, url):
    """Returns the statuses that it got."""
    statuses = Counter()
    modes = (GenerationMode.POSITIVE, GenerationMode.NEGATIVE)

    @settings(
        max_examples=EXAMPLES,
        deadline=None,
        derandomize=True,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(st.one_of(operation.as_strategy(generation_mode=mode) for mode in modes), st.integers())
    def send(case, _):
        turn = statuses.total()
        caller, real = situations[turn % len(situations)]
        if turn % 5 != 4:
            for part in (case.path_parameters, case.query, case.body):
                for name in real.keys() & (part if isinstance(part, dict) else ()):
                    part[name] = dice.choice(real[name])
        token = {"Authorization": caller.headers["Authorization"]}
        response = case.call(base_url=url, headers=token, session=session)
        case.validate_response(response, checks=CHECKS)
        statuses[response.status_code] += 1

    dice = Random(operation.label)
    with requests.Session() as session:
        session.trust_env = False
        send()
    return statuses


@pytest.mark.slow
def test_schemathesis_finds_no_server_error_and_no_undocumented_reply(tmp_path):
    statuses = {}
    with Arcade(tmp_path) as arcade:
        logged, world = len(arcade.output), World(arcade)
        schema = schemathesis.openapi.from_dict(world.admin.get("/openapi.json").json())
        for operation in (result.ok() for result in schema.get_all_operations()):
            statuses[operation.label] = fuzz(operation, world.situations(operation), arcade.url)
            world.clear()
            if len(statuses) % 25 == 0:  # A token may make only 600 requests a minute.
                world.admin.headers["Authorization"] = f"Bearer {new_token(arcade, 'Ada')}"
        assert arcade.output[logged:] == ""
    failed = {label: dict(counts) for label, counts in statuses.items() if min(counts) >= 300}
    assert len(failed) < len(statuses) / 4, (
        f"Too few got past validation and the access checks: {failed}"
    )
