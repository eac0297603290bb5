"""Who has a page open in this process: they are shown as online, and their logins are checked."""

import asyncio
from collections.abc import Callable
from functools import partial
from uuid import UUID

from fliperama import bus
from fliperama.contracts.access import IsArcadeClosed, Screen
from fliperama.contracts.accounts import Actor, LookUpRoles
from fliperama.contracts.social import ReportPresence
from fliperama.contracts.sockets import CloseCode, Socket
from fliperama.runtime.periodic_jobs import every
from fliperama.runtime.work_queue import Priority, work_queue
from fliperama.web.live.batches import Batches

REPORT_EVERY_S = 10
GATHER_S = 0.25

_open: dict[Socket, tuple[Actor, asyncio.AbstractEventLoop]] = {}
_strangers: dict[Socket, tuple[Screen | None, asyncio.AbstractEventLoop]] = {}
"""Those with no login, big screens among them. They are not shown as online."""
_reported: set[UUID] = set()
"""Those whom `lobby` has lately heard about, so that going from page to page writes nothing."""


def add(socket: Socket, viewer: Actor) -> Callable[[], None]:
    """Returns the function to call when the socket has closed."""
    _open[socket] = viewer, asyncio.get_running_loop()
    if viewer.player_id not in _reported:
        _arrivals.add(None, viewer.player_id)
    return partial(_open.__delitem__, socket)


def add_stranger(socket: Socket, screen: Screen | None) -> Callable[[], None]:
    """Returns the function to call when the socket has closed."""
    _strangers[socket] = screen, asyncio.get_running_loop()
    return partial(_strangers.__delitem__, socket)


@every(seconds=REPORT_EVERY_S)
def report_who_is_online() -> None:
    online = frozenset(viewer.player_id for viewer, _ in _open.copy().values())
    _reported.clear()
    _report(online)


@every(seconds=REPORT_EVERY_S)
def close_sockets_of_ended_logins() -> None:
    """Most close at once, on `LoginEnded`. But that can be lost, and a command cannot send it."""
    if sockets := _open.copy():
        roles = bus.ask(LookUpRoles(frozenset(viewer.login_id for viewer, _ in sockets.values())))
        for socket, (viewer, loop) in sockets.items():
            if roles.get(viewer.login_id) != viewer.role:
                loop.call_soon_threadsafe(socket.close, CloseCode.LOGGED_OUT)


@every(seconds=REPORT_EVERY_S)
def close_sockets_of_shut_out_strangers() -> None:
    """Most close at once, when the arcade closes or a link ends. That update can be lost."""
    if sockets := _strangers.copy():
        link_ids = frozenset(screen.link_id for screen, _ in sockets.values() if screen)
        is_closed = bus.ask(IsArcadeClosed())
        valid = bus.ask(LookUpRoles(link_ids)) if link_ids else {}
        for socket, (screen, loop) in sockets.items():
            is_shut_out = screen.link_id not in valid if screen else is_closed
            if is_shut_out:
                loop.call_soon_threadsafe(socket.close, CloseCode.LOGGED_OUT)


def _report(player_ids: frozenset[UUID]) -> None:
    bus.ask(ReportPresence(player_ids))
    _reported.update(player_ids)


async def _report_arrivals(_: None, player_ids: list[UUID]) -> float:
    await work_queue().run(Priority.WRITE, "presence", partial(_report, frozenset(player_ids)))
    return GATHER_S


_arrivals = Batches(_report_arrivals)
