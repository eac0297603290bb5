"""All of an arcade in one file, and back. `docs/backups.md` describes the file."""
