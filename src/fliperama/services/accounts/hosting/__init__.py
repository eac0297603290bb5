"""The admin area: the arcade's health, its look, its backups and how long it keeps data."""
