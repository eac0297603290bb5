"""Stores files for jobs and songs, and deletes each one when nothing refers to it any more.

A reference is recorded before its file is written, so a crash leaves nothing that is not swept up.
"""

from collections.abc import Iterable, Iterator
from hashlib import sha256

from django.db import transaction

from fliperama.bus import blobs
from fliperama.contracts.songs import PIECE_PREFIX
from fliperama.runtime.locks import advisory_lock
from fliperama.runtime.periodic_jobs import every
from fliperama.services.songs.models import FileReference

LOCK = "songs.files"
SWEEP_BATCH_SIZE = 200


def digest_of(data: bytes) -> str:
    return sha256(data).hexdigest()


def add_reference(digest: str, **holder: object) -> None:
    """Call it in a transaction. Once that commits, no sweep deletes the file."""
    advisory_lock(LOCK)
    FileReference.objects.create(digest=digest, **holder)


def write(data: bytes) -> str:
    """Writes a file that already has a reference."""
    digest = blobs.put(data)
    with transaction.atomic():
        advisory_lock(LOCK)
        if not FileReference.objects.filter(digest=digest).exists():
            # It was released and swept meanwhile. An ownerless reference gets it swept again.
            FileReference.objects.create(digest=digest)
    return digest


def read_pieces(digests: Iterable[str]) -> Iterator[bytes]:
    return (blobs.get(digest)[len(PIECE_PREFIX) :] for digest in digests)


def sweep() -> bool:
    """Returns whether there was anything to sweep. There may be more."""
    released = FileReference.objects.filter(job=None, song=None)
    if not released.exists():
        return False
    with transaction.atomic():
        advisory_lock(LOCK)
        digests = set(released.values_list("digest", flat=True)[:SWEEP_BATCH_SIZE])
        released.filter(digest__in=digests).delete()
        in_use = FileReference.objects.filter(digest__in=digests).values_list("digest", flat=True)
        for digest in digests.difference(in_use):
            blobs.delete(digest)
    return True


@every(seconds=1)
def sweep_some_files() -> None:
    sweep()
