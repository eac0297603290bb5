"""Stores files for jobs and songs, and deletes each one when nothing holds it any more.

A hold is recorded before its file is written, so a crash leaves nothing that is not swept up.
"""

from collections.abc import Iterable, Iterator
from hashlib import sha256

from django.db import transaction

from fliperama.bus import blobs, every
from fliperama.bus.turns import take_turn
from fliperama.contracts.songs import PIECE_MARK
from fliperama.services.songs.models import Hold

TURN = "songs.files"
SWEPT_AT_ONCE = 200


def digest_of(data: bytes) -> str:
    return sha256(data).hexdigest()


def hold(digest: str, **holder: object) -> None:
    """In a transaction. From its commit on, no sweep deletes the file."""
    take_turn(TURN)
    Hold.objects.create(digest=digest, **holder)


def write(data: bytes) -> str:
    """For a file that has been given a hold."""
    digest = blobs.put(data)
    with transaction.atomic():
        take_turn(TURN)
        if not Hold.objects.filter(digest=digest).exists():  # Let go of, and swept, meanwhile.
            Hold.objects.create(digest=digest)
    return digest


def read_pieces(digests: Iterable[str]) -> Iterator[bytes]:
    return (blobs.get(digest)[len(PIECE_MARK) :] for digest in digests)


def sweep() -> bool:
    """Returns whether there was anything to sweep. There may be more."""
    let_go = Hold.objects.filter(job=None, song=None)
    if not let_go.exists():
        return False
    with transaction.atomic():
        take_turn(TURN)
        digests = set(let_go.values_list("digest", flat=True)[:SWEPT_AT_ONCE])
        let_go.filter(digest__in=digests).delete()
        held = Hold.objects.filter(digest__in=digests).values_list("digest", flat=True)
        for digest in digests.difference(held):
            blobs.delete(digest)
    return True


@every(seconds=1)
def sweep_some_files() -> None:
    sweep()
