"""The formats, as pure functions. An entrant is a seed, counted from 0."""
