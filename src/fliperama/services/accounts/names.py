"""Players' names: the rules for chosen ones, and made-up ones for guests."""

import re
import secrets
import unicodedata

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from fliperama.contracts.accounts import BOT_LABEL

MAX_LENGTH = 24
# Words that read the same in English and in Portuguese.
GUEST_WORDS = (
    "Atlas", "Bingo", "Cosmos", "Delta", "Disco", "Laser", "Mega", "Neon", "Nitro", "Nova",
    "Pixel", "Plasma", "Quasar", "Radar", "Retro", "Sonar", "Turbo", "Ultra", "Vega", "Volt",
)  # fmt: skip
# Letters and marks that draw nothing, and the two joiners that Persian and Indic scripts need.
INVISIBLE = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200c\u200d\u3164\ufe00-\ufe0f\uffa0"
    "\U000e0100-\U000e01ef]"
)
PUNCTUATION = " ._-'\u2019\u00b7\u30fb\u200c\u200d"
RESERVED_KEYS = ("deleted player", "jogador excluído")


def guest_name(digits: int = 4) -> str:
    """No chosen name has a `#`, so a guest never passes for a registered player."""
    lowest = 10 ** (digits - 1)
    return f"{secrets.choice(GUEST_WORDS)}#{lowest + secrets.randbelow(9 * lowest)}"


def account_name(username: str, is_bot: bool) -> str:
    return username + BOT_LABEL if is_bot else username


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
