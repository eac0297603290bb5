"""Who may upload, and how much."""

from uuid import UUID

import msgspec
from django.db.models import QuerySet, Sum

from fliperama.bus import handles
from fliperama.contracts.accounts import Role
from fliperama.contracts.messages import Refusal, RefusalReason
from fliperama.contracts.songs import (
    MAX_QUOTA,
    MB,
    PIECE_BYTES,
    GetLibraryUsage,
    LibraryUsage,
    Quotas,
    SetQuotas,
)
from fliperama.services.songs.models import Hold, Job, Policy, Song

TURN = "songs.quotas"


def present() -> Quotas:
    policy = Policy.objects.first()
    return msgspec.convert(policy.quotas, Quotas) if policy else Quotas()


@handles(GetLibraryUsage)
def get_stock(request: GetLibraryUsage) -> LibraryUsage:
    request.actor.require(Role.ADMIN)
    return LibraryUsage(present(), Song.objects.count(), stored(Song.objects.all()))


@handles(SetQuotas)
def set_quotas(request: SetQuotas) -> None:
    request.actor.require(Role.ADMIN)
    if not all(0 <= number <= MAX_QUOTA for number in msgspec.structs.astuple(request.quotas)):
        raise Refusal(RefusalReason.BAD_OPTIONS)
    Policy.objects.update_or_create(id=1, defaults={"quotas": msgspec.to_builtins(request.quotas)})


def objection(
    player_id: UUID, is_admin: bool, size: int, uploads: QuerySet[Job]
) -> RefusalReason | None:
    """To one more song of this size, on top of these uploads. Admins have no quota each."""
    quotas, own = present(), Song.objects.filter(owner_id=player_id)
    announced = uploads.filter(player_id=player_id).aggregate(all=Sum("size", default=0))["all"]
    own_size = size + stored(own) + announced
    if is_exceeded(quotas, own.count() + 1, own_size) and not is_admin:
        return RefusalReason.OVER_QUOTA
    return None if has_room(size, uploads) else RefusalReason.LIBRARY_FULL


def is_exceeded(quotas: Quotas, songs: int, size: int) -> bool:
    """By one player's songs."""
    return songs > quotas.songs_a_player or size > quotas.mb_a_player * MB


def has_room(size: int, uploads: QuerySet[Job]) -> bool:
    """Only what has arrived counts, or empty promises could fill the library."""
    arrived = Hold.objects.filter(job__in=uploads).exclude(number=None).count() * PIECE_BYTES
    return size + arrived + stored(Song.objects.all()) <= present().mb_in_all * MB


def stored(songs: QuerySet[Song]) -> int:
    """Audio that several songs share counts once."""
    others: int = songs.aggregate(all=Sum("other_size", default=0))["all"]
    return others + sum(size for _, size in songs.values_list("audio", "size").distinct())
