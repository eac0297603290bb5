"""Groups, their members, and the ways in which members log in."""
