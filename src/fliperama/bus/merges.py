"""A service's record of merged guests, for what still arrives under a guest's id."""

from collections.abc import Collection
from uuid import UUID

from django.db import models

from fliperama.bus.turns import take_turn


class MergedGuestBase(models.Model):
    """Each service that needs the record makes a table of its own from this."""

    guest_id = models.UUIDField(primary_key=True)
    player_id = models.UUIDField(db_index=True)

    class Meta:
        abstract = True

    @classmethod
    def add(cls, guest_id: UUID, player_id: UUID) -> None:
        take_turn(f"merge:{guest_id}")
        cls._default_manager.get_or_create({"player_id": player_id}, guest_id=guest_id)

    @classmethod
    def owners(cls, player_ids: Collection[UUID]) -> dict[UUID, UUID]:
        """The account of each of these players who is a merged guest."""
        merged = cls._default_manager.filter(guest_id__in=player_ids)
        return dict(merged.values_list("guest_id", "player_id"))

    @classmethod
    def locked_owners(cls, player_ids: Collection[UUID]) -> dict[UUID, UUID]:
        """As `owners`, and none of the players is merged until the transaction ends."""
        for player_id in sorted(player_ids):
            take_turn(f"merge:{player_id}")
        return cls.owners(player_ids)

    @classmethod
    def current_id(cls, player_id: UUID) -> UUID:
        return cls.owners([player_id]).get(player_id, player_id)
