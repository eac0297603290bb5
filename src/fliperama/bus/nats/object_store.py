"""A bucket of JetStream's object store."""

from contextlib import suppress

from nats.js.errors import NotFoundError
from nats.js.object_store import ObjectStore

from fliperama.bus.nats.connection import NatsConnection


class ObjectStoreBucket:
    _bucket: ObjectStore

    def __init__(
        self, connection: NatsConnection, name: str, lifetime_s: float | None = None
    ) -> None:
        self._connection, self._name, self._lifetime_s = connection, name, lifetime_s

    async def prepare(self) -> None:
        """Create the bucket if it is missing. An existing one keeps its replica settings."""
        streams = self._connection.streams
        try:
            self._bucket = await streams.object_store(self._name)
        except NotFoundError:
            self._bucket = await streams.create_object_store(self._name, ttl=self._lifetime_s)

    async def put(self, name: str, data: bytes) -> None:
        """An existing object is kept: it has the same bytes, and rewriting it breaks readers."""
        try:
            await self._bucket.get_info(name)
        except NotFoundError:
            await self._bucket.put(name, data)

    async def get(self, name: str) -> bytes | None:
        try:
            return (await self._bucket.get(name)).data or b""
        except NotFoundError:
            return None

    async def delete(self, name: str) -> None:
        with suppress(NotFoundError):
            await self._bucket.delete(name)

    async def names(self) -> list[str]:
        try:
            return [entry.name for entry in await self._bucket.list(ignore_deletes=True)]
        except NotFoundError:
            return []
