"""The parts that a live page is made of, and the sources that their data comes from."""

from collections.abc import Hashable, Sequence
from hashlib import blake2b
from threading import Lock
from typing import Annotated, Any, ClassVar, Generic, Self, TypeVar
from weakref import WeakValueDictionary

import msgspec
from django.template.loader import render_to_string
from msgspec import Meta, Struct

from fliperama.contracts.accounts import Actor
from fliperama.contracts.messages import Reason, Update
from fliperama.runtime.work_queue import Priority
from fliperama.web.live.patches import Markup

Value = TypeVar("Value")
Code = Annotated[str, Meta(pattern=r"^[0-9A-Z]{1,20}\Z")]
"""A room's or a tournament's code. It comes from the browser, and goes into a topic's name."""
OptionalCode = Annotated[str, Meta(pattern=r"^[0-9A-Z]{0,20}\Z")]
Number = Annotated[int, Meta(ge=0, lt=10**18)]
Watch = tuple[str, type[Update]]
"""A topic, and the kind of update on it that means a change."""

OUTAGES = (Reason.UNAVAILABLE, Reason.STORAGE)


class Snapshot(Generic[Value]):
    """A source's data at one moment. Snapshots of the same content are equal, at little cost."""

    def __init__(self, value: Value, content: object = None) -> None:
        """`content` is what `value` was made from, if msgspec cannot encode `value` itself."""
        self.value = value
        self._digest = blake2b(msgspec.json.encode(value if content is None else content)).digest()

    def __hash__(self) -> int:
        return hash(self._digest)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Snapshot) and self._digest == other._digest


class Source(Struct, Generic[Value], frozen=True):
    """Data that is loaded once after a change, for all the parts and viewers that use it."""

    priority: ClassVar[Priority] = Priority.READ
    hides_things: ClassVar[bool] = False
    """If true, it says what a viewer must not see, so their parts wait while it is out of date."""
    fresh_s: ClassVar[float] = 2
    """How long new pages may use the hub's snapshot. Some changes send no update."""
    is_urgent: ClassVar[bool] = False
    """If true, players wait for it, so it is reloaded as often when the process is busy."""
    loads_together: ClassVar[bool] = False
    """If true, `load_all` gets all the sources of this class that have changed."""

    def watches(self) -> Sequence[Watch]:
        return ()

    def load(self) -> Snapshot[Value]:
        raise NotImplementedError

    @classmethod
    def load_all(cls, sources: Sequence[Self]) -> list[Snapshot[Value]]:
        return [source.load() for source in sources]

    def may_lag(self, snapshot: Snapshot[Value]) -> bool:
        """Whether a busy process may put it in a new page in spite of a change, which follows."""
        return False

    def stand_in(self) -> Snapshot[Value] | None:
        """What to go on with during an outage, if its parts can do without it."""
        return None


class Part(Struct, frozen=True, tag=True, omit_defaults=True):
    """The content of one element of a page. The browser sends the fields back to follow it.

    So the fields are anybody's to choose. `sources` or `state` raises a `Refusal` for a viewer who
    may not see the part. Both run again after each change, so following ends when the right does.
    """

    template: ClassVar[str]
    priority: ClassVar[Priority] = Priority.READ
    is_public: ClassVar[bool] = False
    """If true, it is the same for all, and a busy process gives a new page what open ones have."""
    gather_s: ClassVar[float] = 0.1
    """After an update, further changes are gathered for at least this long."""
    busy_gather_s: ClassVar[float] = 0
    """The same while the process is busy, for a part that nobody waits for."""

    def sources(self, viewer: Actor | None) -> Sequence[Source[Any]]:
        raise NotImplementedError

    def state(self, viewer: Actor | None, /, *snapshots: Any, **_: Any) -> Hashable:
        """All that the HTML depends on, given a snapshot of each source.

        It is computed for each viewer, so it must be cheap. Viewers with equal states share one
        render, and a state that has not changed is not rendered again.
        """
        first: Hashable = snapshots[0]
        return first

    def context(self, state: Any, /) -> dict[str, Any]:
        """The template's context. There is no request, so forms use the page's `#act`."""
        return {"state": state}

    def shown(self, viewer: Actor | None, /, *snapshots: Any, **_: Any) -> None:
        """Called on the event loop when the viewer's page has been brought up to date."""


class Rendering:
    """One state of a part in one language. The first to want it renders it, and others wait."""

    _all: ClassVar[WeakValueDictionary[Hashable, "Rendering"]] = WeakValueDictionary()
    """A rendering is kept for as long as a page shows it, or a request is using it."""
    _all_lock = Lock()

    def __init__(self, part: Part, state: Hashable) -> None:
        self.state = state
        self._part, self._lock = part, Lock()
        self._markup: Markup | None = None

    @classmethod
    def of(cls, part: Part, state: Hashable, language: str) -> "Rendering":
        """`language` must be the active one."""
        key = part, language, state
        with cls._all_lock:
            return cls._all.get(key) or cls._all.setdefault(key, cls(part, state))

    @property
    def markup(self) -> Markup:
        with self._lock:
            if self._markup is None:
                context = {"part": self._part, **self._part.context(self.state)}
                self._markup = Markup(render_to_string(self._part.template, context).strip())
            return self._markup
