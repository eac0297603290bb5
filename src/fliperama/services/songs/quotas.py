"""Who may upload, and how much."""

from uuid import UUID

import msgspec
from django.db.models import QuerySet, Sum

from fliperama.bus import handles
from fliperama.contracts.accounts import Role
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.songs import (
    MAX_QUOTA,
    MB,
    PIECE_BYTES,
    GetLibraryUsage,
    LibraryUsage,
    Quotas,
    SetQuotas,
)
from fliperama.services.songs.models import FileReference, Job, QuotaSettings, Song

LOCK = "songs.quotas"


def current() -> Quotas:
    policy = QuotaSettings.objects.first()
    return msgspec.convert(policy.quotas, Quotas) if policy else Quotas()


@handles(GetLibraryUsage)
def get_library_usage(request: GetLibraryUsage) -> LibraryUsage:
    request.actor.require(Role.ADMIN)
    return LibraryUsage(current(), Song.objects.count(), stored_bytes(Song.objects.all()))


@handles(SetQuotas)
def set_quotas(request: SetQuotas) -> None:
    request.actor.require(Role.ADMIN)
    if not all(0 <= number <= MAX_QUOTA for number in msgspec.structs.astuple(request.quotas)):
        raise Refusal(Reason.BAD_OPTIONS)
    QuotaSettings.objects.update_or_create(
        id=1, defaults={"quotas": msgspec.to_builtins(request.quotas)}
    )


def refusal_reason(
    player_id: UUID, is_admin: bool, size: int, uploads: QuerySet[Job]
) -> Reason | None:
    """Why one more song of this size would not fit, if so. Admins have no personal quota."""
    quotas, own = current(), Song.objects.filter(owner_id=player_id)
    announced = uploads.filter(player_id=player_id).aggregate(all=Sum("size", default=0))["all"]
    own_size = size + stored_bytes(own) + announced
    if is_exceeded(quotas, own.count() + 1, own_size) and not is_admin:
        return Reason.OVER_QUOTA
    return None if has_room(size, uploads) else Reason.LIBRARY_FULL


def is_exceeded(quotas: Quotas, songs: int, size: int) -> bool:
    """Whether this many songs and bytes are more than one player may have."""
    return songs > quotas.songs_per_player or size > quotas.mb_per_player * MB


def has_room(size: int, uploads: QuerySet[Job]) -> bool:
    """Counts only the pieces that have arrived, or announced uploads could fill the library."""
    arrived = (
        FileReference.objects.filter(job__in=uploads).exclude(number=None).count() * PIECE_BYTES
    )
    return size + arrived + stored_bytes(Song.objects.all()) <= current().mb_in_all * MB


def stored_bytes(songs: QuerySet[Song]) -> int:
    """Audio that several songs share counts once."""
    others: int = songs.aggregate(all=Sum("other_size", default=0))["all"]
    return others + sum(size for _, size in songs.values_list("audio", "size").distinct())
