"""Does the server score what the players saw? `docs/netcode.md` has the method."""
