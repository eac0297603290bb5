"""The codes of rooms, tournaments and nights, made to be read aloud and typed on a phone."""

import unicodedata

# No vowels, so that a code is never a word, and nothing that looks like another character.
ALPHABET = "BCDFGHJKMNPQRTVWXZ34679"


def normalise(typed: str) -> str:
    """The code that someone meant, whatever its letter case, spaces and hyphens."""
    plain = unicodedata.normalize("NFKC", typed).upper()
    return "".join(character for character in plain if character.isalnum())
