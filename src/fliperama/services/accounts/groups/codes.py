"""Short codes that a child can read and type."""

import secrets
import unicodedata
from dataclasses import dataclass

from django.utils.crypto import salted_hmac

ALPHABET = "CDFHJKMNPRTVWXY34679"
"""No character looks like another, and without vowels no code spells a word."""


@dataclass(frozen=True)
class CodeFormat:
    purpose: str
    length: int

    def new(self) -> str:
        """A random code, with a dash in the middle."""
        code = "".join(secrets.choice(ALPHABET) for _ in range(self.length))
        return f"{code[: self.length // 2]}-{code[self.length // 2 :]}"

    def fits(self, typed: str) -> bool:
        plain = _plain(typed)
        return len(plain) == self.length and set(plain) <= set(ALPHABET)

    def digest(self, typed: str) -> str:
        """Keyed, because a plain hash of so short a code could be reversed by trying them all."""
        salt = f"fliperama.accounts.{self.purpose}"
        return salted_hmac(salt, _plain(typed), algorithm="sha256").hexdigest()


CARD = CodeFormat("cards", 10)
DEVICE = CodeFormat("devices", 6)


def _plain(typed: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", typed))).upper()
