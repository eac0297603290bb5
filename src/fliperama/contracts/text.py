"""What counts as a name, and when two pieces of text match."""

import re
import unicodedata

ACCENTS = re.compile("[\u0300-\u036f]")


def tidy_name(typed: str, longest: int) -> str:
    """Empty if it is no name."""
    name = " ".join(typed.split())
    kinds = {unicodedata.category(character) for character in name}
    is_visible = any(kind[0] in "LNPS" for kind in kinds)
    return name if is_visible and len(name) <= longest and not kinds & {"Cc", "Cs"} else ""


def folded(text: str) -> str:
    """Equal for texts that differ only in case, accents or the form of their letters."""
    plain = ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFKC", plain)
