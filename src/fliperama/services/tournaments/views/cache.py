"""Builds the view of each revision of a tournament once, however many threads ask for it."""

from functools import lru_cache
from threading import Lock
from uuid import UUID

from msgspec import Struct

from fliperama.contracts.messages import Reason, Refusal
from fliperama.runtime.plain_sql import repeatable_read, select
from fliperama.services.tournaments import snapshots, transactions
from fliperama.services.tournaments.formats.standings import Tally
from fliperama.services.tournaments.models import Tournament
from fliperama.services.tournaments.views.arena import ArenaView
from fliperama.services.tournaments.views.base import TournamentView
from fliperama.services.tournaments.views.bracket import BracketView

_creation_lock = Lock()


class Version(Struct, frozen=True, array_like=True):
    """The columns that say whether a tournament has changed."""

    epoch: UUID
    revision: int


class ViewCache:
    """Holds the latest view of one tournament."""

    def __init__(self, code: str) -> None:
        self.code = code
        self.view: TournamentView | None = None
        self._tally = Tally()
        self._lock = Lock()

    def at_least(self, version: Version) -> TournamentView:
        """Return the view of this version, or of a later one."""
        with self._lock:
            if self.view is None or not self._is_good_for(self.view.tournament, version):
                self.view = self._build()
            return self.view

    def _is_good_for(self, built: Tournament, version: Version) -> bool:
        held = Version(built.epoch, built.revision)
        if held.epoch != version.epoch or held.revision <= version.revision:
            return held == version
        # Either another thread has just built a later one, or the database has been put back.
        now = _version(self.code)
        return now.epoch == held.epoch and now.revision >= held.revision

    def _build(self) -> TournamentView:
        known = snapshots.latest(self.code)  # Taken first, it cannot be ahead of what is read.
        with repeatable_read():
            tournament = transactions.find(self.code)
            if self.view is None or self.view.tournament.epoch != tournament.epoch:
                self._tally = Tally()
            stored = snapshots.load(tournament, known)
            if tournament.settings.is_arena:
                return ArenaView(tournament, stored)
            return BracketView(tournament, stored, self._tally)


def current_view(code: str) -> TournamentView:
    version = _version(code.upper())
    with _creation_lock:  # Alone, `lru_cache` could give two threads a cache each.
        cache = _cache_of(code.upper())
    return cache.at_least(version)


@lru_cache(maxsize=snapshots.MAX_CACHED_TOURNAMENTS)
def _cache_of(code: str) -> ViewCache:
    return ViewCache(code)


def _version(code: str) -> Version:
    found = select(Version, Tournament, "code = %s", code) if code.isalnum() else []
    if not found:
        raise Refusal(Reason.NO_SUCH_TOURNAMENT)
    return found[0]
