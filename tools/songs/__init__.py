"""Renders Rhythm Smasher's songs, and their note times, from written scores."""
