"""The library of songs that players bring."""
