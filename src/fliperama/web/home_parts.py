"""The home page's live parts: the events that are on, and a few matches to watch."""

from collections.abc import Hashable
from typing import Any

from django.utils.translation import gettext as _

from fliperama import bus
from fliperama.contracts.accounts import Actor
from fliperama.contracts.matches import ListLiveMatches
from fliperama.contracts.tournaments.nights import (
    NIGHTS_TOPIC,
    ListNightsOn,
    NightsChanged,
    NightSummary,
)
from fliperama.contracts.tournaments.notifications import TOURNAMENTS_TOPIC, TournamentsChanged
from fliperama.contracts.tournaments.queries import ListTournaments
from fliperama.contracts.tournaments.state import TournamentPhase, TournamentSummary
from fliperama.web.live.parts import Part, Snapshot, Source, Watch
from fliperama.web.live_lists import LiveMatches, NamedMatches, match_rows, with_match_names
from fliperama.web.nights.labels import PHASES as NIGHT_PHASES
from fliperama.web.tournaments.labels import PHASES

MAX_TOURNAMENTS = 3
MAX_MATCHES = 4
GATHER_S = 2
BUSY_GATHER_S = 10
FRESH_S = 30
NOT_OVER = frozenset({TournamentPhase.OPEN, TournamentPhase.RUNNING, TournamentPhase.PAUSED})


class NightsOn(Source[list[NightSummary]], frozen=True):
    fresh_s = FRESH_S

    def watches(self) -> list[Watch]:
        return [(NIGHTS_TOPIC, NightsChanged)]

    def load(self) -> Snapshot[list[NightSummary]]:
        return Snapshot(bus.ask(ListNightsOn()))

    def stand_in(self) -> Snapshot[list[NightSummary]]:
        return Snapshot([])


class TournamentsOn(Source[list[TournamentSummary]], frozen=True):
    """The newest that are not over. A night's own are reached through the night."""

    fresh_s = FRESH_S

    def watches(self) -> list[Watch]:
        return [(TOURNAMENTS_TOPIC, TournamentsChanged)]

    def load(self) -> Snapshot[list[TournamentSummary]]:
        listed = bus.ask(ListTournaments(NOT_OVER)).summaries
        return Snapshot([summary for summary in listed if not summary.night][:MAX_TOURNAMENTS])

    def stand_in(self) -> Snapshot[list[TournamentSummary]]:
        return Snapshot([])


class MostWatched(LiveMatches, frozen=True):
    """Only the matches that are shown, so that a point scored in any other costs no render."""

    def load(self) -> Snapshot[NamedMatches]:
        return with_match_names(bus.ask(ListLiveMatches())[:MAX_MATCHES])

    def stand_in(self) -> Snapshot[NamedMatches]:
        return with_match_names([])


class EventsOn(Part, frozen=True):
    template = "web/_events.html"
    is_public = True
    gather_s = GATHER_S
    busy_gather_s = BUSY_GATHER_S

    def sources(self, viewer: Actor | None) -> list[Source[Any]]:
        return [NightsOn(), TournamentsOn()]

    def state(self, viewer: Actor | None, nights: Any, tournaments: Any) -> Hashable:
        return nights, tournaments

    def context(
        self, state: tuple[Snapshot[list[NightSummary]], Snapshot[list[TournamentSummary]]]
    ) -> dict[str, Any]:
        nights, tournaments = state
        return {
            "nights": [(night, _(NIGHT_PHASES[night.phase])) for night in nights.value],
            "tournaments": [(each, _(PHASES[each.phase])) for each in tournaments.value],
        }


class LiveNow(Part, frozen=True):
    template = "web/_live_now.html"
    is_public = True
    gather_s = GATHER_S
    busy_gather_s = BUSY_GATHER_S

    def sources(self, viewer: Actor | None) -> list[Source[Any]]:
        return [MostWatched()]

    def context(self, state: Snapshot[NamedMatches]) -> dict[str, Any]:
        return {"rows": match_rows(*state.value)}
