"""Conversations, blocks and notifications."""
