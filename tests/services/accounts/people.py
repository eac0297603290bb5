"""Registered people for tests, made without a password hash or a page."""

from uuid import uuid4

from django.test import Client

from fliperama.contracts.accounts import Role
from fliperama.services.accounts import players
from fliperama.services.accounts.models import User


def client_as(role: Role, name: str) -> Client:
    """A browser that is logged in as a new player."""
    user = User(username=name, email=f"{uuid4().hex}@example.org", role=role)
    user.set_unusable_password()
    user.save()
    players.create(user)
    client = Client()
    client.force_login(user)
    return client
