"""The link in a login card's QR code. Pages make it, and `accounts` reads it.

The secret is in the fragment, which a browser does not send, so no log or link preview has it.
It is the card's code with a signature. That cannot be guessed, so it needs no limit on guesses.
"""

from django.core import signing

CARD_PATH = "/accounts/card/"
SALT = "fliperama.card-links"


def path_for(code: str) -> str:
    return f"{CARD_PATH}#{signing.Signer(salt=SALT).sign(code)}"


def code_in(fragment: str) -> str | None:
    try:
        return signing.Signer(salt=SALT).unsign(fragment)
    except signing.BadSignature:
        return None
