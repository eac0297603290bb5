"""A service's record of the guests who were merged into accounts.

Events and requests can still arrive with a guest's id after the merge.
"""

from collections.abc import Collection
from uuid import UUID

from django.db import models
from msgspec import Struct

from fliperama.runtime.locks import advisory_lock
from fliperama.runtime.plain_sql import select


class Merge(Struct, array_like=True):
    guest_id: UUID
    player_id: UUID


class MergedGuestBase(models.Model):
    """Each service that needs the record subclasses this, to get a table of its own."""

    guest_id = models.UUIDField(primary_key=True)
    player_id = models.UUIDField(db_index=True)

    class Meta:
        abstract = True

    @classmethod
    def add(cls, guest_id: UUID, player_id: UUID) -> None:
        advisory_lock(f"merge:{guest_id}")
        cls._default_manager.get_or_create({"player_id": player_id}, guest_id=guest_id)

    @classmethod
    def accounts_of(cls, player_ids: Collection[UUID]) -> dict[UUID, UUID]:
        """Map each of these players who is a merged guest to the id of their account."""
        merged = select(Merge, cls, "guest_id IN %s", set(player_ids))
        return {merge.guest_id: merge.player_id for merge in merged}

    @classmethod
    def locked_accounts_of(cls, player_ids: Collection[UUID]) -> dict[UUID, UUID]:
        """Like `accounts_of`, and also delays these players' merges until the transaction ends."""
        for player_id in sorted(player_ids):
            advisory_lock(f"merge:{player_id}")
        return cls.accounts_of(player_ids)

    @classmethod
    def current_id(cls, player_id: UUID) -> UUID:
        return cls.accounts_of([player_id]).get(player_id, player_id)
