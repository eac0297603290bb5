"""Keeps bots out of matches whose rules have extensions that they have not said they know."""

from collections.abc import Iterable
from uuid import UUID

from fliperama import bus
from fliperama.contracts.accounts import RequireExtensions


def require_known(extensions: Iterable[str], player_ids: Iterable[UUID | None]) -> None:
    """It may ask `accounts`, so call it outside a transaction. People know every extension."""
    if (needed := frozenset(extensions)) and (players := frozenset(filter(None, player_ids))):
        bus.ask(RequireExtensions(players, needed))
