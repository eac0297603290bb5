"""A night whose programme is one arena, for a crowd that comes late, rests and loses its links."""
