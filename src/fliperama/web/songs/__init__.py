"""The pages of the library of songs."""
