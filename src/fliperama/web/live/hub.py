"""Keeps current the parts that this process's pages follow.

An update on the bus reloads a source. Then each part that uses it is rendered once for each
distinct state and language, and the difference is encoded once and written to the sockets. The
bookkeeping is on the event loop, and loading and rendering are on the work queue.
"""

import logging
import time
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any, NamedTuple, TypeVar
from weakref import WeakValueDictionary

import msgspec
from django.conf import settings
from django.utils import translation

from fliperama.contracts.accounts import Actor
from fliperama.contracts.health import RECONNECTED_TOPIC
from fliperama.contracts.messages import Refusal, Update
from fliperama.contracts.sockets import Socket
from fliperama.runtime.threads import subscribe_on_loop
from fliperama.runtime.work_queue import Priority, work_queue
from fliperama.web.live.batches import Batches
from fliperama.web.live.parts import OUTAGES, Part, Rendering, Snapshot, Source
from fliperama.web.live.patches import Markup, patch

Returned = TypeVar("Returned")

GATHER_S, BUSY_GATHER_S = 0.2, 0.4
"""How long a source rests between loads. Each load also costs an update of all its parts."""
REST_FACTOR = 4
"""After costly work, a source or a part rests this many times as long, to leave room for others."""
RUSH_REST_FACTOR, MAX_RUSH_REST_S = 60, 1
"""While players queue to get into their matches, costly parts such as a bracket rest longer."""

logger = logging.getLogger(__name__)


class Channel(NamedTuple):
    """The followers of one part in one language, who are updated together."""

    name: str
    """The part as JSON, exactly as the page has it."""
    part: Part
    language: str


@dataclass(eq=False)
class PartFollower:
    """One part on one page."""

    channel: Channel
    socket: Socket
    viewer: Actor | None
    version: str
    """The version of the HTML that the page has."""
    rendering: Rendering | None = None
    feeds: list["Feed"] = field(default_factory=list)
    is_following: bool = True
    since: float = field(default_factory=time.monotonic)

    def feeds_older_than_page(self) -> list["Feed"]:
        """Those that may know less than a page that has just come, and so must not overrule it.

        An update may still be on its way, and some changes, such as of an avatar, send none.
        """
        return [feed for feed in self.feeds if feed.read_at < self.since]


@dataclass(eq=False)
class Feed:
    """A source that is in use, with its latest snapshot."""

    source: Source[Any]
    followers: dict[Channel, set[PartFollower]] = field(default_factory=dict)
    unsubscribers: list[Callable[[], None]] = field(default_factory=list)
    snapshot: Snapshot[Any] | None = None
    read_at: float = 0
    """When the load of the snapshot began."""
    is_stale: bool = True

    @property
    def batch(self) -> Hashable:
        return type(self.source) if self.source.loads_together else self.source

    @property
    def is_usable(self) -> bool:
        return self.snapshot is not None and not (self.is_stale and self.source.hides_things)


class Hub:
    def __init__(self) -> None:
        self._feeds: dict[Source[Any], Feed] = {}
        self._shared: WeakValueDictionary[tuple[Part, str], Rendering] = WeakValueDictionary()
        self._loads = Batches(self._load)
        self._updates = Batches(self._update)
        self._stop_watching_bus: Callable[[], None] = lambda: None

    def current(self, source: Source[Any]) -> Snapshot[Any] | None:
        """The source's snapshot, if it is recent and no change is known. Any thread may ask."""
        if settings.CONFIG.nats_url:  # The update on a write may come after the writer's next page.
            return None
        feed = self._feeds.get(source)
        if feed is None or time.monotonic() - feed.read_at > source.fresh_s:
            return None
        may_lag = feed.snapshot and work_queue().is_busy and source.may_lag(feed.snapshot)
        return feed.snapshot if may_lag or not feed.is_stale else None

    def shown_to_others(self, part: Part, language: str) -> Rendering | None:
        """What open pages have, for a part that is the same for everyone. Any thread may ask."""
        return self._shared.get((part, language))

    def follow(self, follower: PartFollower) -> None:
        """Bring the page up to date, from whichever version it has, and keep it so."""
        try:
            sources = follower.channel.part.sources(follower.viewer)
        except Refusal:
            self._end(follower)
            return
        follower.feeds = [self._feeds.get(source) or self._open(source) for source in sources]
        for feed in follower.feeds:
            feed.followers.setdefault(follower.channel, set()).add(follower)
        self._updates.add(follower.channel, follower)

    def unfollow(self, follower: PartFollower) -> None:
        follower.is_following = False
        while follower.feeds:
            feed = follower.feeds.pop()
            feed.followers[follower.channel].remove(follower)
            if not feed.followers[follower.channel]:
                del feed.followers[follower.channel]
            if not feed.followers:
                self._close(feed)

    def _end(self, follower: PartFollower) -> None:
        """What the part shows no longer exists, or is no longer the viewer's to see."""
        self.unfollow(follower)
        follower.socket.send(_encode("gone", follower.channel.name))

    def _open(self, source: Source[Any]) -> Feed:
        if not self._feeds:
            self._stop_watching_bus = subscribe_on_loop(RECONNECTED_TOPIC, self._reload_all)
        feed = self._feeds[source] = Feed(source)
        for topic, kind in source.watches():
            feed.unsubscribers.append(subscribe_on_loop(topic, partial(self._hear, feed, kind)))
        self._reload(feed)
        return feed

    def _close(self, feed: Feed) -> None:
        del self._feeds[feed.source]
        while feed.unsubscribers:  # They refer back to the feed, which is a cycle.
            feed.unsubscribers.pop()()
        if not self._feeds:
            self._stop_watching_bus()

    def _hear(self, feed: Feed, kind: type[Update], update: str) -> None:
        if kind.is_type_of(update):
            self._reload(feed)

    def _reload_all(self, _update: str) -> None:
        for feed in self._feeds.values():
            self._reload(feed)

    def _reload(self, feed: Feed) -> None:
        feed.is_stale = True
        self._loads.add(feed.batch, feed)

    async def _load(self, batch: Hashable, feeds: list[Feed]) -> float:
        if not (feeds := [feed for feed in feeds if feed.followers]):
            return 0
        kind, sources = type(feeds[0].source), [feed.source for feed in feeds]
        began = time.monotonic()
        try:
            job = partial(_timed, partial(kind.load_all, sources))
            snapshots, cpu_s = await work_queue().run(kind.priority, kind.__name__, job)
        except Refusal as refusal:
            if refusal.reason in OUTAGES:
                for feed in feeds:
                    self._deliver(feed, feed.snapshot or feed.source.stand_in())
                raise
            for follower in set[PartFollower]().union(
                *(each for f in feeds for each in f.followers.values())
            ):
                self._end(follower)
            return 0
        for feed, snapshot in zip(feeds, snapshots, strict=True):
            self._deliver(feed, snapshot)
            feed.read_at, feed.is_stale = began, self._loads.is_waiting(batch, feed)
        gives_way = work_queue().is_busy and not kind.is_urgent
        return max(BUSY_GATHER_S if gives_way else GATHER_S, REST_FACTOR * cpu_s)

    def _deliver(self, feed: Feed, snapshot: Snapshot[Any] | None) -> None:
        feed.snapshot = snapshot
        for channel, followers in feed.followers.items():
            self._updates.add(channel, *followers)

    async def _update(self, channel: Channel, followers: list[PartFollower]) -> float:
        part = channel.part
        feeds = {feed for follower in followers for feed in follower.feeds}
        held_up = {feed for feed in feeds if not feed.is_usable}
        due = [
            (follower, [feed.snapshot for feed in follower.feeds])
            for follower in followers
            if follower.is_following and held_up.isdisjoint(follower.feeds)
        ]
        if not due:
            return 0
        older = {new: new.feeds_older_than_page() for new, _ in due if new.rendering is None}
        job = partial(_timed, partial(_render, channel, due))
        results, cpu_s = await work_queue().run(part.priority, type(part).__name__, job)
        for (follower, snapshots), (rendering, message) in zip(due, results, strict=True):
            if not follower.is_following:
                continue
            if older.get(follower) and (rendering is None or (message and follower.version)):
                for feed in older[follower]:
                    self._reload(feed)
                continue
            if rendering is None:
                self._end(follower)
                continue
            follower.rendering, follower.version = rendering, rendering.markup.version
            if message:
                follower.socket.send_together((message,))
            part.shown(follower.viewer, *snapshots)
        if part.is_public and (latest := results[-1][0]):
            self._shared[part, channel.language] = latest
        rest_s = max(part.gather_s, part.busy_gather_s * work_queue().is_busy, REST_FACTOR * cpu_s)
        is_in_the_way = part.priority is not Priority.MATCH and work_queue().is_starting_matches
        return max(rest_s, min(RUSH_REST_FACTOR * cpu_s, MAX_RUSH_REST_S) if is_in_the_way else 0)


def _render(
    channel: Channel, due: Sequence[tuple[PartFollower, Sequence[object]]]
) -> list[tuple[Rendering | None, str]]:
    """Each follower's rendering (None if the part has ended for them), and the message to send."""

    @cache
    def message(shown: Markup | None, new: Markup) -> str:
        change = patch(shown, new) if shown else new.html
        return _encode("update", channel.name, shown.version if shown else "", new.version, change)

    results: list[tuple[Rendering | None, str]] = []
    with translation.override(channel.language):
        common = channel.part.is_public and _rendering_for(*due[0])
        for follower, snapshots in due:
            shown, new = follower.rendering, common or _rendering_for(follower, snapshots)
            if new is None or new.markup.version == follower.version:
                results.append((new, ""))
            else:
                results.append((new, message(shown.markup if shown else None, new.markup)))
    return results


def _rendering_for(follower: PartFollower, snapshots: Sequence[object]) -> Rendering | None:
    """One viewer's failure must not hold up the others, so only an outage is raised."""
    part, language = follower.channel.part, follower.channel.language
    try:
        state = part.state(follower.viewer, *snapshots)
        if follower.rendering and follower.rendering.state == state:
            return follower.rendering
        rendering = Rendering.of(part, state, language)
        _ = rendering.markup
    except Refusal as refusal:
        if refusal.reason in OUTAGES:
            raise
    except Exception:
        logger.exception("%s could not be rendered", type(part).__name__)
    else:
        return rendering
    return None


def _timed(function: Callable[[], Returned]) -> tuple[Returned, float]:
    began = time.thread_time()
    return function(), time.thread_time() - began


def _encode(*message: object) -> str:
    return msgspec.json.encode(message).decode()


hub = Hub()
