import pytest

from fliperama.bus import outbox, registry
from fliperama.contracts.accounts import PlayerDeleted


@pytest.fixture
def quick_hashes(settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


@pytest.fixture
def deleted(monkeypatch):
    """Gives the ids of the players whom the other services have been told to forget."""
    told = []
    monkeypatch.setitem(registry.event_types, "PlayerDeleted", PlayerDeleted)
    monkeypatch.setitem(registry.consumers, "PlayerDeleted", {"test": told.append})

    def look():
        outbox.relay()
        return [event.player_id for event in told]

    return look
