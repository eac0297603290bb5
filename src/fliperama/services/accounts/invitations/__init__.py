"""Links that let people into the arcade, with a role or into a group."""
