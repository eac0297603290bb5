from collections import defaultdict

import pytest

from fliperama.bus import registry, transport
from fliperama.bus.nats import NatsTransport
from fliperama.contracts.health import ServiceRequest


@pytest.fixture
def own_registry(database, monkeypatch):
    kept = {kind: h for kind, h in registry.handlers.items() if issubclass(kind, ServiceRequest)}
    monkeypatch.setattr(registry, "handlers", kept)
    monkeypatch.setattr(registry, "consumers", defaultdict(dict))


@pytest.fixture
def join_nats(own_registry, nats, monkeypatch):
    """Joins as a process that runs these services. The latest to join is the one in use."""
    joined = []

    def join(*services):
        joined.append(NatsTransport(nats.url, services))
        monkeypatch.setattr(transport, "_transport", joined[-1])
        joined[-1].serve()
        return joined[-1]

    yield join
    for member in joined:
        member.close()


@pytest.fixture(params=["local", pytest.param("nats", marks=pytest.mark.cluster)])
def each_bus(request, own_registry):
    if request.param == "nats":
        request.getfixturevalue("join_nats")("stats", "chat")
