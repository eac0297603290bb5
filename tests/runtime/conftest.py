from tests.bus.conftest import join_nats, own_registry

__all__ = ["join_nats", "own_registry"]
