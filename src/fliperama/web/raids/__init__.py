"""The pages of raids: the way in, a phone, the screen and the result."""
