"""A whole tournament night, played by bots through the public API."""
