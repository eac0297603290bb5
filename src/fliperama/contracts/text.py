"""Cleans up typed names, and normalises text for searching."""

import re
import unicodedata

ACCENTS = re.compile("[\u0300-\u036f]")


def tidy_name(typed: str, max_length: int) -> str:
    """The name with its spaces collapsed. Empty if it is invisible, too long or has controls."""
    name = " ".join(typed.split())
    kinds = {unicodedata.category(character) for character in name}
    is_visible = any(kind[0] in "LNPS" for kind in kinds)
    return name if is_visible and len(name) <= max_length and not kinds & {"Cc", "Cs"} else ""


def folded(text: str) -> str:
    """A search key, equal for texts that differ only in case, accents or Unicode form."""
    plain = ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFKC", plain)
