"""Guests, registered players and their logins. It serves `/accounts/` itself."""
