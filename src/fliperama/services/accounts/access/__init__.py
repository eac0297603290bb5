"""The ways into an arcade that is closed to strangers."""
