"""The chat service: conversations, mutes and blocks, reported messages and notifications."""
