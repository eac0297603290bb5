"""What the simulated guests and the real browsers record. Moments are milliseconds since 1970."""

from msgspec import Struct


class PageLoad(Struct, rename="camel"):
    """One page, from its document's arrival until the next one's."""

    visitor: str
    """Such as "guest 7", "phone 1", "host", "projector" or "bystander"."""
    path: str
    """Empty for a new tab."""
    opened_at: float
    closed_at: float
    traffic: dict[str, int] = {}
    """How many requests and live messages there were of each kind."""
    events: list[tuple[str, str, float]] = []
    """A kind, a subject and a moment. The kinds:

    - name: the page shows the visitor's name.
    - start: the GM presses Start.
    - ready: the guest presses Ready for a pair, and running: their count-in begins.
    - panel: the chat panel opens on a conversation, and line: it shows a new line.
    - said: the guest sends a line to a conversation, and refused: the arcade did not take it.
    - result: the page shows a series' key as decided, or an entrant's next loss.
    """
    page_waits: list[tuple[float, float]] = []
    """When each document or fragment was asked for, and how long it took."""
    acks_ms: list[float] = []

    def noted(self, kind: str) -> list[tuple[str, float]]:
        return [(subject, at) for noted, subject, at in self.events if noted == kind]


class GeneratorLoad(Struct, rename="camel"):
    """How hard the process of the simulated guests had to work."""

    cpu_share: float
    busiest: float
    """The share of its busiest five seconds in which it was not waiting."""
    lag_p99_ms: float


class Observations(Struct, rename="camel"):
    began_at: float
    stopped_at: float
    loads: list[PageLoad]
    errors: dict[str, int]
    shed: int
    generator: GeneratorLoad
