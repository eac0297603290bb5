"""Cleans up typed names, and normalises text for searching."""

import re
import unicodedata

# ruff: noqa: RUF001

ACCENTS = re.compile("[\u0300-\u036f]")
# Letters and marks that draw nothing, and the two joiners that Persian and Indic scripts need.
INVISIBLE = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200c\u200d\u2800\u3164\ufe00-\ufe0f\uffa0"
    "\U000e0100-\U000e01ef]"
)
# Cyrillic and Greek letters, and small capitals, after the Latin ones that they can pass for.
LOOK_ALIKES = {
    "a": "аαɑᴀ", "b": "вβʙ", "c": "сςᴄ", "d": "ԁᴅ", "e": "еεᴇ", "f": "ꜰ", "g": "ɡɢ", "h": "нһηʜ",
    "i": "іιıɪ", "j": "јᴊ", "k": "кκᴋ", "l": "ӏʟ", "m": "мμᴍ", "n": "νɴ", "o": "оοᴏ", "p": "рρᴘ",
    "r": "ʀ", "s": "ѕꜱ", "t": "тτᴛ", "u": "ᴜ", "v": "ᴠ", "w": "ԝᴡ", "x": "хχ", "y": "уυʏ",
    "z": "ζᴢ",
}  # fmt: skip
TO_LATIN = {ord(other): latin for latin, others in LOOK_ALIKES.items() for other in others}


def tidy_name(typed: str, max_length: int) -> str:
    """The name with its spaces collapsed. Empty if it is invisible, too long or has controls."""
    name = " ".join(typed.split())
    kinds = {unicodedata.category(character) for character in name}
    is_visible = any(kind[0] in "LNPS" for kind in kinds)
    return name if is_visible and len(name) <= max_length and not kinds & {"Cc", "Cs"} else ""


def skeleton(text: str) -> str:
    """Equal for texts that differ only in what `folded` ignores, spacing and look-alike letters."""
    plain = folded(INVISIBLE.sub("", text)).translate(TO_LATIN)
    return "".join(character for character in plain if unicodedata.category(character)[0] in "LMNS")


def folded(text: str) -> str:
    """A search key, equal for texts that differ only in case, accents or Unicode form."""
    plain = ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFKC", plain)
