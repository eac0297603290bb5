"""A self-hosted browser arcade."""
