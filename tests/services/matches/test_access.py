"""Every message of a match's socket, as a player, a spectator and a stranger."""

import json
import re
from typing import get_args

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from fliperama.contracts.sockets import CloseCode
from fliperama.services.matches import protocol
from tests.match_socket import MatchSocket
from tools.harness.arcade import Visitor, start_online_match, wait_for

# What becomes of a spectator's socket. None means that it stays open.
MESSAGES = {
    "act": (["act", 1, 0, 0, 0], CloseCode.NOT_YOUR_SEAT),
    "mark": (["mark", 10**6], None),
    "ping": (["ping", 1, 10**6], None),
    "recover": (["recover"], None),
    "ready": (["ready"], None),
    "pause": (["pause"], None),
    "snapshots": (["snapshots"], None),
    "leave": (["leave"], CloseCode.DONE),
    "volunteer": (["volunteer", True], None),
    "cheer": (["cheer", 1], None),
}


def test_no_message_is_missing_from_the_table():
    assert set(MESSAGES) == {kind.__struct_config__.tag for kind in get_args(protocol.FromBrowser)}


@pytest.mark.parametrize(("message", "close"), MESSAGES.values(), ids=MESSAGES)
def test_nothing_that_a_spectator_sends_acts_on_the_match(arcade, message, close):
    host, rival, watcher, stranger = (Visitor(arcade) for _ in range(4))
    room = host.open_room("pong", "online")
    rival.post(f"{room}join/")
    watcher.post(f"{room}watch/")
    stranger.open_room("pong", "online")
    host.post(f"{room}start/")
    match_id = host.match_in(room)
    assert stranger.http.get(f"/m/{match_id}/ticket/").status_code == 404
    left, right, spectator = (
        MatchSocket(arcade, match_id, v.ticket(match_id)) for v in (host, rival, watcher)
    )
    for client in (left, right):
        client.say("ready")
    for client in (left, right, spectator):
        client.hear("status", "running")
    spectator.say(*message)
    if close:
        assert spectator.close_code() == close
    else:
        spectator.say("ping", 99, 0)
        spectator.hear("echo", 99)
    right.say("act", 1, 1, 0, 77)
    assert left.hear()[::3] == ["relay", 77]


def test_the_list_of_matches_to_watch_counts_viewers_and_hides_private_matches(arcade):
    host, rival, watcher = (Visitor(arcade) for _ in range(3))
    private = start_online_match(host, rival, "pong")
    room = host.open_room("pong", "online:public")
    rival.post(f"{room}join/")
    watcher.post(f"{room}watch/")
    host.post(f"{room}start/")
    public = host.match_in(room)
    clients = [
        MatchSocket(arcade, m, v.ticket(m)) for m in (private, public) for v in (host, rival)
    ]
    clients.append(MatchSocket(arcade, public, watcher.ticket(public)))
    for client in clients:
        client.say("ready")

    def listing():
        for client in clients:
            client.say("ping", 0, 0)
        page = watcher.http.get("/watch/").text
        return "Watching: 1" in page and page

    page = wait_for(listing, "the viewer to be counted")
    assert (page.count('/watch/">Watch</button>'), f"{room}watch/" in page) == (1, True)


def live_socket(arcade, visitor, login="", **headers):
    cookies = "; ".join(f"{name}={value}" for name, value in visitor.http.cookies.items())
    url = f"ws://127.0.0.1:{arcade.port}/live?language=en&login={login}"
    return connect(url, proxy=None, additional_headers={"Cookie": cookies, **headers})


def assert_logged_out(socket):
    with pytest.raises(ConnectionClosed, match="LOGGED_OUT"):
        list(iter(lambda: socket.recv(20), None))


def test_a_live_socket_goes_by_the_cookie_and_ends_with_its_login(arcade):
    visitor = Visitor(arcade)
    account = {"username": "Late", "email": "late@example.org", "password1": "neon horizon 88"}
    visitor.post("/accounts/signup/", **account)
    with live_socket(arcade, visitor) as socket:
        _, login, _ = json.loads(socket.recv(20))
    with live_socket(arcade, Visitor(arcade), login) as impostor:
        assert_logged_out(impostor)
    with pytest.raises(InvalidStatus, match="403"):
        live_socket(arcade, visitor, login, Origin="http://elsewhere.example")
    with live_socket(arcade, visitor, login) as socket:
        assert json.loads(socket.recv(20))[:2] == ["hello", login]
        visitor.post("/accounts/logout/")
        assert_logged_out(socket)


@pytest.mark.parametrize("query", ["", "?projector"])
def test_a_spectator_whom_the_host_removes_is_shown_out(arcade, query):
    host, rival, watcher = (Visitor(arcade) for _ in range(3))
    room = host.open_room("pong", "online")
    rival.post(f"{room}join/")
    watcher.post(f"{room}watch/")
    removal = re.findall(r'hx-post="([^"]+/remove/[^"]+)"', host.http.get(room).text)[-1]
    host.post(f"{room}start/")
    match_id = host.match_in(room)
    ticket = watcher.http.get(f"/m/{match_id}/ticket/{query}").json()["ticket"]
    spectator = MatchSocket(arcade, match_id, ticket)
    spectator.hear("snapshot")
    host.post(removal)
    assert spectator.close_code() == CloseCode.LOGGED_OUT
