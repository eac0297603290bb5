"""The big screen: one page that shows a night or a tournament to a room, and is never touched."""
