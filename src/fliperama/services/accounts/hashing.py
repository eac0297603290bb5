"""Argon2, a few hashes at a time: each takes 100 MiB, and a whole class may log in at once."""

from threading import Semaphore

from django.contrib.auth.hashers import Argon2PasswordHasher

_turns = Semaphore(2)


class QueuedArgon2(Argon2PasswordHasher):
    def encode(self, password: str, salt: str) -> str:
        with _turns:
            return super().encode(password, salt)

    def verify(self, password: str, encoded: str) -> bool:
        with _turns:
            return super().verify(password, encoded)
