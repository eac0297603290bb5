"""Passphrases of the arcade's making, for connections on which others could read a password."""

import secrets
from typing import Any

from django.utils.crypto import constant_time_compare, salted_hmac

from fliperama.services.accounts.models import AccessPolicy

# These sound much the same in English and Portuguese, and few rude words can be made of them.
SYLLABLES = [consonant + vowel for consonant in "bdlmnstv" for vowel in "aeiou"]
WORDS = 5
"""Of two syllables each, which makes 53 bits."""


def is_required(request: Any) -> bool:
    """People reuse the passwords that they choose, so one that is overheard opens other doors."""
    return bool(request.is_exposed) and not AccessPolicy.current().trusts_network


def make() -> str:
    return " ".join(secrets.choice(SYLLABLES) + secrets.choice(SYLLABLES) for _ in range(WORDS))


def signature_of(passphrase: str) -> str:
    """A form carries it beside the passphrase, as proof that the arcade made that one."""
    return salted_hmac("fliperama.accounts.passphrase", passphrase, algorithm="sha256").hexdigest()


def is_ours(passphrase: str, signature: str) -> bool:
    return constant_time_compare(signature_of(passphrase), signature)
