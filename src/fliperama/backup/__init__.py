"""All of an arcade in one file, and back. `docs/hosts/backups.md` describes the file."""
