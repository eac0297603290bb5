"""Draws the code of a new room, tournament or night."""

import secrets

from fliperama.contracts.codes import ALPHABET


def new_code(length: int) -> str:
    return "".join(secrets.choice(ALPHABET) for _ in range(length))
