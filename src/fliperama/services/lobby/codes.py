"""Room codes, made to be read aloud across a room and typed on a phone."""

import secrets
import unicodedata

from fliperama.contracts.codes import ALPHABET

LENGTH = 6


def new_code() -> str:
    return "".join(secrets.choice(ALPHABET) for _ in range(LENGTH))


def normalise(typed: str) -> str:
    """The code that someone meant, whatever its letter case, spaces and hyphens."""
    plain = unicodedata.normalize("NFKC", typed).upper()
    return "".join(character for character in plain if character.isalnum())
