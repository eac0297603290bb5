"""A bot is kept out of whatever has rules that it has not said it knows."""

import pytest

from fliperama.contracts.accounts import Role
from tests.web.api.programs import program

ARCADE, REFUSED = {"rules": 1}, (409, "unknown_rules")
PLAN = {"name": "Friday", "game": "pong", "format": "single"}


@pytest.fixture
def hal(database):
    return program("Hal", is_bot=True)


@pytest.fixture
def gm(database):
    return program("Gil", Role.GM)


def test_a_bot_sits_in_an_arcade_room_only_once_it_knows_the_rules(hal, gm):
    room = f"/rooms/{gm('POST', '/rooms', {'game': 'pong', 'options': ARCADE})['code']}"
    assert hal.refusal("POST", f"{room}/join") == hal.refusal("PUT", f"{room}/queue") == REFUSED
    assert hal.refusal("POST", "/rooms", {"game": "pong", "options": ARCADE}) == REFUSED
    hal("PUT", "/me/extensions", {"extensions": ["arcade"]})
    hal("POST", f"{room}/join")
    ticket = f"/matches/{gm('POST', f'{room}/start')['match_id']}/ticket"
    assert hal("POST", ticket)["seats"] == [1]
    hal("PUT", "/me/extensions", {"extensions": []})
    assert hal.refusal("POST", ticket) == REFUSED


def test_a_room_cannot_change_to_arcade_under_a_seated_bot(hal, gm):
    room = f"/rooms/{gm('POST', '/rooms', {'game': 'pong'})['code']}"
    hal("POST", f"{room}/join")
    assert gm.refusal("PATCH", room, {"options": ARCADE}) == REFUSED
    assert gm("GET", room)["options"] == {"points": 5, "speed": 1}


def test_a_tournament_neither_takes_such_a_bot_nor_changes_under_it(hal, gm):
    classic, arcade = (
        f"/tournaments/{gm('POST', '/tournaments', PLAN | {'options': options})['code']}"
        for options in ({}, ARCADE)
    )
    assert hal.refusal("POST", f"{arcade}/join") == REFUSED
    assert gm.refusal("POST", f"{arcade}/entrants", {"player_ids": [hal.id]}) == REFUSED
    hal("POST", f"{classic}/join")
    assert gm.refusal("PUT", classic, PLAN | {"options": ARCADE}) == REFUSED


def test_a_night_neither_takes_such_a_bot_nor_gains_an_arcade_item_under_it(hal, gm):
    classic, arcade = (
        f"/nights/{gm('POST', '/nights', {'name': 'N', 'items': [PLAN | {'options': o}]})['code']}"
        for o in ({}, ARCADE)
    )
    assert hal.refusal("POST", f"{arcade}/join") == REFUSED
    hal("POST", f"{classic}/join")
    assert gm.refusal("POST", f"{classic}/items", PLAN | {"options": ARCADE}) == REFUSED
