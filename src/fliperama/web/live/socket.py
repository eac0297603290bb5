"""The socket over which an open page follows its parts. Its cookies say who the viewer is.

The page sends `["follow", part, version]` and `["unfollow", part, ""]`. It gets:

- `["hello", login, player]` first. If the page asked with another login, it connects again.
- `["update", part, base version, version, patch]`. With no base version, the patch is all the HTML.
- `["gone", part]` when the part has ended.
- `["event", name]` for the few updates on which a page fetches something for its viewer alone.
"""

import math
import re
import time
from collections import deque
from collections.abc import Callable
from functools import cache, partial, reduce
from operator import or_
from typing import Literal

import msgspec
from django.conf import settings

from fliperama import bus
from fliperama.contracts.access import ACCESS_TOPIC, Screen
from fliperama.contracts.accounts import Actor, Identify, login_topic, player_topic
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.social import Paired
from fliperama.contracts.sockets import CloseCode, Handshake, Socket, SocketListener
from fliperama.contracts.songs import JobChanged
from fliperama.contracts.stats import MatchRated
from fliperama.frontend.cookies import inspection_of
from fliperama.runtime.threads import subscribe_on_loop
from fliperama.runtime.work_queue import Overloaded, Priority, work_queue
from fliperama.web import screens
from fliperama.web.live import viewers
from fliperama.web.live.hub import Channel, PartFollower, hub
from fliperama.web.live.parts import Part

MAX_PARTS = 20
MAX_FOLLOWS_PER_10_S = 100
EVENTS = (JobChanged, MatchRated, Paired)
LOGIN_ID = re.compile("[0-9a-f]{0,64}")

_messages = msgspec.json.Decoder(tuple[Literal["follow", "unfollow"], str, str])


async def connect(socket: Socket, handshake: Handshake) -> SocketListener | None:
    login_id, language = handshake.query.get("login", ""), handshake.query.get("language", "")
    if not LOGIN_ID.fullmatch(login_id) or language not in dict(settings.LANGUAGES):
        socket.close(CloseCode.MALFORMED)
        return None
    # It listens for the end of the login before checking it, so that the end cannot fall between.
    page = LivePageSocket(socket, login_id, language)
    try:
        recognise = partial(_recognise, handshake.cookies)
        actor, screen = await work_queue().run(Priority.MATCH, "live", recognise)
    except (Refusal, Overloaded) as error:
        is_shut_out = isinstance(error, Refusal) and error.reason is Reason.ARCADE_CLOSED
        socket.close(CloseCode.LOGGED_OUT if is_shut_out else CloseCode.RETRY)
        return page
    actual_id = actor.login_id if actor else screen.link_id if screen else ""
    if login_id and login_id != actual_id:
        socket.close(CloseCode.LOGGED_OUT)
        return page
    socket.send(
        msgspec.json.encode(["hello", actual_id, actor.player_id if actor else ""]).decode()
    )
    if login_id == actual_id:
        page.admit(actor, screen)
    return page


class LivePageSocket:
    """One page's socket, and the parts that it follows."""

    def __init__(self, socket: Socket, login_id: str, language: str) -> None:
        self._socket, self._language = socket, language
        self._viewer: Actor | None = None
        self._screen: Screen | None = None
        self._is_admitted = False
        self._followers: dict[str, PartFollower] = {}
        self._follow_times: deque[float] = deque([-math.inf], maxlen=MAX_FOLLOWS_PER_10_S)
        self._on_close: list[Callable[[], None]] = []
        # A stranger has no login to end, and is sent away when the arcade closes.
        topic = login_topic(login_id) if login_id else ACCESS_TOPIC
        self._on_close.append(subscribe_on_loop(topic, self._log_out))

    def admit(self, viewer: Actor | None, screen: Screen | None) -> None:
        self._viewer, self._screen, self._is_admitted = viewer, screen, True
        if viewer:
            self._on_close.append(subscribe_on_loop(player_topic(viewer.player_id), self._forward))
            self._on_close.append(viewers.add(self._socket, viewer))
        else:
            self._on_close.append(viewers.add_stranger(self._socket, screen))

    def received(self, text: str) -> None:
        try:
            action, name, version = _messages.decode(text)
        except msgspec.MsgspecError:
            self._socket.close(CloseCode.MALFORMED)
            return
        # The new follower comes first, so that a source that both use is not loaded again.
        previous = self._followers.pop(name, None)
        if action == "follow" and self._is_admitted:
            self._follow(name, version)
        if previous:
            hub.unfollow(previous)

    def closed(self) -> None:
        while self._on_close:  # Subscriptions refer back to this object, so drop them all.
            self._on_close.pop()()
        while self._followers:
            hub.unfollow(self._followers.popitem()[1])

    def _follow(self, name: str, version: str) -> None:
        try:
            part = _parts().decode(name)
        except msgspec.MsgspecError:  # The page may be from before an upgrade. It then reloads.
            self._socket.send(msgspec.json.encode(["gone", name]).decode())
            return
        self._follow_times.append(time.monotonic())
        if len(self._followers) >= MAX_PARTS or time.monotonic() - self._follow_times[0] < 10:
            self._socket.close(CloseCode.FLOODING)
            return
        if self._screen and not screens.may_follow(self._screen, part):
            self._socket.send(msgspec.json.encode(["gone", name]).decode())
            return
        channel = Channel(name, part, self._language)
        self._followers[name] = PartFollower(channel, self._socket, self._viewer, version)
        hub.follow(self._followers[name])

    def _forward(self, update: str) -> None:
        for kind in EVENTS:
            if kind.is_type_of(update):
                self._socket.send(f'["event","{kind.__name__}"]')

    def _log_out(self, _update: str) -> None:
        self._socket.close(CloseCode.LOGGED_OUT)


def _recognise(cookies: dict[str, str]) -> tuple[Actor | None, Screen | None]:
    cookie = cookies.get(settings.SESSION_COOKIE_NAME)
    if cookie and (actor := bus.ask(Identify(cookie))):
        return actor, None
    stranger = bus.ask(inspection_of(cookies))
    if stranger.is_arcade_closed and stranger.screen is None:
        raise Refusal(Reason.ARCADE_CLOSED)
    return None, stranger.screen


@cache
def _parts() -> msgspec.json.Decoder[Part]:
    """Every part has been defined by now, since the views that show them are imported at start."""
    return msgspec.json.Decoder(reduce(or_, Part.__subclasses__()))
