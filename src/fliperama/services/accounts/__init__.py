"""The accounts service: guests, registered players and logins. It serves `/accounts/` itself."""
