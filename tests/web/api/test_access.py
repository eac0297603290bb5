"""Every operation of the API, as every kind of caller."""

import json

from django.db import connection

from fliperama.contracts.accounts import Role
from fliperama.services.accounts.groups import devices
from fliperama.web.api.openapi import description
from tests.web.api.programs import Program, finish, program, start_match

WHO = ("nobody", "spectator", "stranger", "host", "rival", "other_gm", "gm", "admin")
ANYONE = set(WHO)
TOKENS = ANYONE - {"nobody"}
PLAYERS = TOKENS - {"spectator"}
HOST, BOTH, MANAGERS = {"host"}, {"host", "rival"}, {"gm", "admin"}
ADMIN, STAFF = {"admin"}, MANAGERS | {"other_gm"}
BOTS = BOTH | {"spectator", "stranger"}
PLAN = {"name": "Friday", "game": "pong", "format": "single", "needs_check_in": True}
ITEM = {"name": "Arena", "game": "pong", "format": "arena"}
# Who is let in, which room, match or tournament is asked about, and the body.
OPERATIONS = {
    "get_me": (TOKENS,),
    "set_extensions": (BOTS, "", {"extensions": ["arcade"]}),
    "find_player": (ANYONE,),
    "list_games": (ANYONE,),
    "list_rooms": (ANYONE,),
    "list_my_rooms": (TOKENS,),
    "open_room": (PLAYERS, "", {"game": "pong"}),
    "get_room": (ANYONE, "doubles"),
    "change_room": (HOST, "doubles", {"is_public": True}),
    "join_room": (PLAYERS & BOTS, "doubles"),
    "watch_room": (TOKENS, "doubles"),
    "join_queue": (PLAYERS & BOTS, "doubles"),
    "leave_queue": (PLAYERS, "doubles"),
    "leave_room": (TOKENS, "doubles"),
    "start_match": (HOST, "played"),
    "ask_for_rematch": (BOTH, "played"),
    "seat_ai": (HOST, "doubles", {"level": "easy"}),
    "invite_to_room": (HOST, "doubles", {"player_id": "invitee"}),
    "remove_member": (HOST, "played"),
    "list_live_matches": (ANYONE,),
    "get_match": (BOTH, "running"),
    "get_ticket": (BOTH, "running"),
    "get_report": (ANYONE, "played"),
    "get_replay": (ANYONE, "played"),
    "list_history": (TOKENS,),
    "list_ratings": (ANYONE,),
    "list_boards": (ANYONE,),
    "list_marks": (ANYONE,),
    "list_songs": (ANYONE,),
    "list_tournaments": (ANYONE,),
    "get_tournament": (ANYONE, "open"),
    "create_tournament": (STAFF, "", PLAN),
    "edit_tournament": (MANAGERS, "open", PLAN),
    "join_tournament": (PLAYERS, "open"),
    "check_in": (BOTH, "open"),
    "get_call": (BOTH, "started"),
    "press_ready": (BOTH, "started"),
    "withdraw": (BOTH, "started"),
    "follow": (TOKENS, "open"),
    "stop_following": (TOKENS, "open"),
    "set_phase": (MANAGERS, "started", {"phase": "paused"}),
    "add_entrants": (MANAGERS, "open", {"player_ids": ["invitee"]}),
    "fill_with_ai": (MANAGERS, "open", {"level": "easy", "count": 1}),
    "seed_entrants": (MANAGERS, "open", {"seeding": "random"}),
    "remove_entrant": (MANAGERS, "open"),
    "check_entrant_in": (MANAGERS, "open"),
    "disqualify": (MANAGERS, "started", {"note": "Rude"}),
    "award_series": (MANAGERS, "started", {"entrant_id": "entrant"}),
    "play_again": (MANAGERS, "decided", {"note": "Power cut"}),
    "set_swiss_rounds": (MANAGERS, "swiss", {"rounds": 1}),
    "add_time": (MANAGERS, "arena", {"minutes": 1}),
    "ring_bell": (MANAGERS, "arena"),
    "list_nights": (ANYONE,),
    "get_night": (ANYONE, "night"),
    "join_night": (PLAYERS, "night"),
    "rest_from_night": (BOTH, "night"),
    "create_night": (STAFF, "", {"name": "Friday", "items": [ITEM]}),
    "edit_night": (MANAGERS, "night", {"name": "Saturday"}),
    "set_night_phase": (MANAGERS, "night", {"phase": "paused"}),
    "give_more_time": (MANAGERS, "night"),
    "announce": (MANAGERS, "night", {"text": "Pizza"}),
    "change_night_controls": (MANAGERS, "night", {"is_locked": True}),
    "add_item": (MANAGERS, "night", ITEM),
    "edit_item": (MANAGERS, "night", ITEM),
    "move_item": (MANAGERS, "night", {"before_id": None}),
    "skip_item": (MANAGERS, "night"),
    "put_item_back": (MANAGERS, "night"),
    "start_item": (MANAGERS, "night"),
    "end_item": (MANAGERS, "night"),
    "remove_from_night": (MANAGERS, "night"),
    "let_back_into_night": (MANAGERS, "night"),
    "list_seasons": (TOKENS,),
    "get_season": (MANAGERS | BOTH, "night"),
    "create_season": (STAFF, "", {"name": "Spring"}),
    "edit_season": (MANAGERS, "night", {"name": "Autumn"}),
    "choose_display_name": (TOKENS, "", {"display_name": "Zé"}),
    "change_controls": (MANAGERS, "open", {"is_locked": True}),
    "remove_from_event": (MANAGERS, "open"),
    "list_own_people": (STAFF,),
    "get_player_status": (MANAGERS, "open"),
    "rename_player": (MANAGERS, "open", {"name": "Zé"}),
    "release_name": (MANAGERS, "open"),
    "approve_name": (MANAGERS, "open", {"name": "rival"}),
    "silence_player": (MANAGERS, "open", {"minutes": 5}),
    "set_ban": (ADMIN, "open", {"is_banned": True}),
    "get_arcade_rules": (STAFF,),
    "change_arcade_rules": (ADMIN, "", {"chat": "slow"}),
    "read_moderation_log": (STAFF,),
    "list_groups": (TOKENS,),
    "make_group": (STAFF, "", {"name": "7A"}),
    "get_group": (MANAGERS, "group"),
    "erase_group": (MANAGERS, "empty group"),
    "rename_group": (MANAGERS, "group", {"name": "8B"}),
    "set_group_archived": (MANAGERS, "group", {"is_archived": True}),
    "add_members": (MANAGERS, "group", {"names": ["Bia"]}),
    "add_known_members": (MANAGERS, "empty group", {"player_ids": ["member"]}),
    "remove_group_member": (MANAGERS, "group"),
    "replace_cards": (MANAGERS, "group"),
    "replace_card": (MANAGERS, "group"),
    "let_device_in": (MANAGERS, "group", {"code": "device"}),
    "make_invitation_link": (ADMIN, "", {"hours": 1}),
    "list_invitation_links": (STAFF,),
    "withdraw_invitation_link": (MANAGERS, "invitation"),
    "search_accounts": (ADMIN,),
    "add_account": (ADMIN, "", {"name": "Zé"}),
    "get_account": (ADMIN, "open"),
    "delete_account": (ADMIN, "open"),
    "rename_account": (ADMIN, "open", {"name": "Zé"}),
    "set_role": (ADMIN, "open", {"role": "gm"}),
    "make_reset_link": (ADMIN, "open"),
    "turn_off_two_step_login": (ADMIN, "open"),
    "remove_picture": (ADMIN, "open"),
    "get_access_rules": (ADMIN,),
    "change_access_rules": (ADMIN, "", {"trusts_network": True}),
    "list_screen_links": (STAFF,),
    "make_screen_link": (MANAGERS, "", {"event": "event"}),
    "withdraw_screen_link": (MANAGERS, "screen"),
}


def build(callers):
    """What fills an operation's path, by the name of what it asks about."""
    host, rival, gm = callers["host"], callers["rival"], callers["gm"]
    rooms = {name: start_match(host, rival) for name in ("played", "running")}
    finish(rooms["played"]["match_id"])
    rooms["doubles"] = host("POST", "/rooms", {"game": "pong", "mode": "doubles"})
    things = {name: room | {"seat": 1, "player_id": rival.id} for name, room in rooms.items()}
    for name in ("open", "started", "decided"):
        code = gm("POST", "/tournaments", PLAN)["code"]
        for entrant in (host, rival):
            entrant("POST", f"/tournaments/{code}/join")
        entrant_id = gm("GET", f"/tournaments/{code}")["entrants"][0]["id"]
        things[name] = {"code": code, "entrant_id": entrant_id, "key": "winners-1-1"}
        things[name]["player_id"] = rival.id
        if name != "open":
            gm("PUT", f"/tournaments/{code}/phase", {"phase": "running"})
    gm("POST", f"/tournaments/{code}/series/winners-1-1/award", {"entrant_id": entrant_id})
    board = gm("GET", "/leaderboards/smasher/boards")[0]["id"]
    for name in ("empty group", "group"):
        things[name] = {"group_id": gm("POST", "/groups", {"name": name})["id"]}
    added = gm("POST", "/groups/{group_id}/members".format(**things["group"]), {"names": ["Ana"]})
    things["group"]["player_id"] = added["cards"][0]["player_id"]
    link = gm("POST", "/invitation-links", {"hours": 1} | things["empty group"])
    things["invitation"] = {"link_id": link["id"]}
    things["screen"] = {"link_id": gm.send("POST", "/screen-links", {"event": code}).json()["id"]}
    season_id = gm("POST", "/seasons", {"name": "Spring"} | things["empty group"])["id"]
    night = gm("POST", "/nights", {"name": "Friday", "items": [ITEM] * 2, "season_id": season_id})
    things["night"] = {"code": night["code"], "item_id": night["items"][1]["id"]}
    things["night"] |= {"player_id": rival.id, "season_id": season_id}
    for kind in ("swiss", "arena"):
        things[kind] = gm("POST", "/tournaments", ITEM | {"format": kind})
    for name, route in (("night", "nights"), ("swiss", "tournaments"), ("arena", "tournaments")):
        for entrant in (host, rival):
            entrant("POST", f"/{route}/{things[name]['code']}/join")
        gm("PUT", f"/{route}/{things[name]['code']}/phase", {"phase": "running"})
    return things | {"": {"game": "smasher", "board": board}}


def test_every_operation_admits_those_that_it_should_and_nobody_else(database):
    callers = {"nobody": Program()}
    for name in WHO[1:]:
        role = Role.__members__.get(name.removeprefix("other_").upper(), Role.PLAYER)
        callers[name] = program(name, role, is_bot=name in BOTS)
    things, invitee = build(callers), program("invitee").id
    blanks = {'"invitee"': f'"{invitee}"', '"entrant"': str(things["started"]["entrant_id"])}
    blanks['"member"'] = json.dumps(things["group"]["player_id"])
    blanks['"device"'] = json.dumps(devices.begin("192.0.2.1", "")[1])
    blanks[': "event"'] = f': "{things["open"]["code"]}"'
    untouched = type(connection.connection)(":memory:")
    connection.connection.backup(untouched)
    admitted = {}
    for template, operations in description()["paths"].items():
        for method, operation in operations.items():
            name = operation["operationId"]
            _, thing, body = (*OPERATIONS[name], "", "")[:3]
            path = template.removeprefix("/api/v1").format(**things[thing]) + "?name=host"
            body = body and json.dumps(body)
            for blank, value in blanks.items():
                body = body.replace(blank, value)
            for who, caller in callers.items():
                status = caller.send(method, path, body).status_code
                assert status < 300 or status in (401, 403, 404, 409), (name, who, status)
                if status < 300:
                    admitted.setdefault(name, set()).add(who)
                    untouched.backup(connection.connection)
    assert admitted == {name: row[0] for name, row in OPERATIONS.items()}
