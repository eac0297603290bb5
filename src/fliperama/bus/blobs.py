"""Files that services share. A message carries a file's SHA-256, never its bytes."""

from hashlib import sha256

from fliperama.bus.transport import carrier


def put(data: bytes) -> str:
    """Store the bytes, whole or not at all, and return their hash."""
    digest = sha256(data).hexdigest()
    carrier().put_blob(digest, data)
    return digest


def get(digest: str) -> bytes:
    """Raises `FileNotFoundError` if there is no such file."""
    return carrier().get_blob(_checked(digest))


def delete(digest: str) -> None:
    carrier().delete_blob(_checked(digest))


def digests() -> list[str]:
    return carrier().list_blobs()


def _checked(digest: str) -> str:
    return bytes.fromhex(digest).hex()  # Anything but a hash raises here, and reaches no path.
