"""A bucket of JetStream's object store."""

from contextlib import suppress

from nats.js.errors import NotFoundError
from nats.js.object_store import ObjectStore

from fliperama.bus.nats.connection import NatsConnection


class Bucket:
    _bucket: ObjectStore

    def __init__(self, link: NatsConnection, name: str, lifetime_s: float | None = None) -> None:
        self._link, self._name, self._lifetime_s = link, name, lifetime_s

    async def prepare(self) -> None:
        """One that exists is left alone, so a host can give it replicas."""
        streams = self._link.streams
        try:
            self._bucket = await streams.object_store(self._name)
        except NotFoundError:
            self._bucket = await streams.create_object_store(self._name, ttl=self._lifetime_s)

    async def put(self, name: str, data: bytes) -> None:
        """A name always stands for the same bytes. Writing them again would disturb a reader."""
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
