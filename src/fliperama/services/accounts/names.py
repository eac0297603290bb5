"""Players' names: the rules for chosen ones, and made-up ones for guests."""

import secrets
import unicodedata

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

LONGEST = 24
# Words that read the same in English and in Portuguese.
GUEST_WORDS = (
    "Atlas", "Bingo", "Cosmos", "Delta", "Disco", "Laser", "Mega", "Neon", "Nitro", "Nova",
    "Pixel", "Plasma", "Quasar", "Radar", "Retro", "Sonar", "Turbo", "Ultra", "Vega", "Volt",
)  # fmt: skip


def guest_name() -> str:
    """No chosen name has a `#`, so a guest never passes for a registered player."""
    return f"{secrets.choice(GUEST_WORDS)}#{1000 + secrets.randbelow(9000)}"


def name_key(name: str) -> str:
    """Equal for names that differ only in letter case, spacing or the form of their letters."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def validate_name(name: str) -> None:
    kinds = [unicodedata.category(character)[0] for character in name]
    allowed = all(kind in "LMN" or c in " ._-'’" for c, kind in zip(name, kinds, strict=True))  # noqa: RUF001
    if not allowed or not {"L", "N"} & set(kinds):
        raise ValidationError(_("Use letters, digits, spaces and . _ - ' in your name."))
