"""Assembles a process: its settings, its routes, and the services that it runs."""
