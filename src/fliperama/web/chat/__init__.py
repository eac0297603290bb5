"""The pages and fragments of chat and notifications."""
