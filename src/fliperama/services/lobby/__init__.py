"""Rooms and their seats: who plays whom, before and between matches."""
