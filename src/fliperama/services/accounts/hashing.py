"""Argon2, a few hashes at a time: each takes 100 MiB, and a whole class may log in at once."""

from threading import Semaphore

from django.contrib.auth.hashers import Argon2PasswordHasher

_hash_slots = Semaphore(2)


class QueuedArgon2(Argon2PasswordHasher):
    """Django's hasher, made to wait while two other hashes are running."""

    def encode(self, password: str, salt: str) -> str:
        with _hash_slots:
            return super().encode(password, salt)

    def verify(self, password: str, encoded: str) -> bool:
        with _hash_slots:
            return super().verify(password, encoded)
