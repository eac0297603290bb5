"""How passwords and random secrets are hashed before they are stored."""

from hashlib import sha256
from threading import Semaphore

from django.contrib.auth.hashers import Argon2PasswordHasher

_hash_slots = Semaphore(2)
"""Each Argon2 hash takes 100 MiB, and a whole class may log in at once."""


def digest_of(secret: str) -> str:
    """For a secret too long to guess, which needs no slow hash."""
    return sha256(secret.encode()).hexdigest()


class QueuedArgon2(Argon2PasswordHasher):
    """Django's hasher, made to wait while two other hashes are running."""

    def encode(self, password: str, salt: str) -> str:
        with _hash_slots:
            return super().encode(password, salt)

    def verify(self, password: str, encoded: str) -> bool:
        with _hash_slots:
            return super().verify(password, encoded)
