"""Hosts running matches and their sockets."""
