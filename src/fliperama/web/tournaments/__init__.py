"""The pages of the Tournaments section."""
