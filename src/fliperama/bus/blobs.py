"""Files that services share. A message carries a file's SHA-256, never its bytes."""

import os
from hashlib import sha256
from pathlib import Path
from uuid import uuid4

from django.conf import settings


def put(data: bytes) -> str:
    """Store the bytes, whole or not at all, and return their hash."""
    digest = sha256(data).hexdigest()
    path = _path(digest)
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(f".{uuid4().hex}")
    try:
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    return digest


def get(digest: str) -> bytes:
    return _path(digest).read_bytes()


def delete(digest: str) -> None:
    _path(digest).unlink(missing_ok=True)


def _path(digest: str) -> Path:
    name = bytes.fromhex(digest).hex()  # Anything but a hash raises here, and reaches no path.
    return Path(settings.BLOB_DIR, name[:2], name)
