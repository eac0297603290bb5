"""The rules for an account's unique name."""

import unicodedata

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from fliperama.contracts.accounts import BOT_LABEL
from fliperama.contracts.text import INVISIBLE

MAX_LENGTH = 24
PUNCTUATION = " ._-'\u2019\u00b7\u30fb\u200c\u200d"
RESERVED_KEYS = ("deleted player", "jogador excluído")


def labelled(name: str, is_bot: bool) -> str:
    return name + BOT_LABEL if is_bot else name


def name_key(name: str) -> str:
    """Equal for names that differ only in letter case, spacing or Unicode form."""
    folded = unicodedata.normalize("NFKD", INVISIBLE.sub("", name)).casefold()
    return " ".join(unicodedata.normalize("NFKC", folded).split())


def clean_name(typed: str) -> str:
    name = " ".join(typed.split())
    allowed = all(
        _unicode_class(character) in "LMN" or character in PUNCTUATION for character in name
    )
    if not allowed or not any(_unicode_class(character) in "LN" for character in name_key(name)):
        raise ValidationError(_("Use letters, digits, spaces and . _ - ' in your name."))
    if name_key(name) in RESERVED_KEYS:
        raise ValidationError(_("Another player has that name. Pick a different one."))
    return name


def _unicode_class(character: str) -> str:
    return unicodedata.category(character)[0]
