"""Files that services share. A message carries a file's SHA-256, never its bytes."""

from hashlib import sha256

from fliperama.bus.transport import get_transport


def put(data: bytes) -> str:
    """Store the bytes atomically, and return their hash."""
    digest = sha256(data).hexdigest()
    get_transport().put_blob(digest, data)
    return digest


def get(digest: str) -> bytes:
    """Raises `FileNotFoundError` if there is no such file."""
    return get_transport().get_blob(_validated(digest))


def delete(digest: str) -> None:
    get_transport().delete_blob(_validated(digest))


def digests() -> list[str]:
    return get_transport().list_blobs()


def _validated(digest: str) -> str:
    """Raises `ValueError` unless it is hexadecimal, so that it is safe to use as a file name."""
    return bytes.fromhex(digest).hex()
