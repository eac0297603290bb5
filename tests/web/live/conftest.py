import asyncio
from threading import Thread
from types import SimpleNamespace

import pytest
from django.urls import get_resolver

from fliperama.web.live import batches
from fliperama.web.live.hub import hub
from tests.web.live.pages import OpenPage


class Pages:
    def __init__(self):
        self.loop, self.opened = asyncio.new_event_loop(), []

    def open(self, client, *parts, **options):
        self.opened.append(OpenPage(self.loop, client, parts, **options))
        self.settle()
        return self.opened[-1]

    def settle(self):
        """Wait until every change so far has reached the pages."""

        async def finish_tasks():
            await asyncio.sleep(0)
            while tasks := asyncio.all_tasks() - {asyncio.current_task()}:
                await asyncio.wait(tasks)

        asyncio.run_coroutine_threadsafe(finish_tasks(), self.loop).result(30)


@pytest.fixture
def pages(database, monkeypatch):
    """The hub on an event loop of its own, with no rests between batches."""
    _ = get_resolver().url_patterns
    no_rests = SimpleNamespace(create_task=asyncio.create_task, sleep=lambda _: asyncio.sleep(0))
    monkeypatch.setattr(batches, "asyncio", no_rests)
    pages = Pages()
    thread = Thread(target=pages.loop.run_forever, daemon=True)
    thread.start()
    yield pages
    for page in pages.opened:
        page.close()
    pages.settle()
    pages.loop.call_soon_threadsafe(pages.loop.stop)
    thread.join()
    pages.loop.close()
    assert not hub._feeds, "A closed page must leave nothing behind"
