"""What GMs and admins do to keep order."""
