"""Nights and seasons. A night enters its people in ordinary tournaments, and adds up the places."""
