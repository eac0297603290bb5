"""The codes of rooms and tournaments, made to be read aloud and typed on a phone."""

# No vowels, so that a code is never a word, and nothing that looks like another character.
ALPHABET = "BCDFGHJKMNPQRTVWXZ34679"
