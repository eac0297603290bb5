"""Pong as it is usually built on Django: a Channels consumer, and a loop for each match."""
