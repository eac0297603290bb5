"""Looks a tournament up for a page, and names its entrants, rounds and series."""

import re
from collections import Counter
from uuid import UUID

from django.utils.translation import gettext as _

from fliperama import bus
from fliperama.contracts.accounts import LookUpNames
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.tournaments.queries import GetTournament
from fliperama.contracts.tournaments.settings import TournamentFormat
from fliperama.contracts.tournaments.state import (
    BracketSection,
    EntrantInfo,
    EntrantStatus,
    SeriesInfo,
    TournamentInfo,
)
from fliperama.frontend.visitors import WebRequest
from fliperama.web.names import bot_name


class TournamentDisplay:
    """A tournament's state, indexed, with names in the viewer's language. Templates call it `t`."""

    def __init__(self, info: TournamentInfo, players: dict[UUID, str]) -> None:
        self.info, self.players = info, players
        self.code, self.phase = info.summary.code, info.summary.phase
        self.settings = info.summary.settings
        self.url = f"/t/{self.code}/"
        self.game = find_game(self.settings.game)
        self.entrants = {entrant.id: entrant for entrant in info.entrants}
        self.series = {series.key: series for series in info.series}
        self.standings = {standing.entrant_id: standing for standing in info.standings}
        self.round_sizes = Counter((series.section, series.round) for series in info.series)
        self._largest_round = max(self.round_sizes.values(), default=0)
        bots = sorted(entrant.id for entrant in info.entrants if entrant.bot_level)
        self._bot_numbers = {entrant_id: number for number, entrant_id in enumerate(bots, 1)}

    def entrant(self, entrant_id: int) -> EntrantInfo:
        if entrant_id not in self.entrants:
            raise Refusal(Reason.NO_SUCH_ENTRANT)
        return self.entrants[entrant_id]

    def player(self, player_id: UUID) -> str:
        return self.players.get(player_id) or _("Deleted player")

    def name(self, entrant_id: int | None) -> str:
        entrant = self.entrants.get(entrant_id) if entrant_id is not None else None
        if entrant is None:
            return ""
        if entrant.player_id:
            return self.player(entrant.player_id)
        if entrant.bot_level:
            return bot_name(self.game, entrant.bot_level, self._bot_numbers[entrant.id])
        return entrant.nickname or _("Deleted player")

    def team_of(self, entrant_id: int) -> str:
        team = self.entrant(entrant_id).team
        return "" if team is None else self.settings.teams[team]

    def names_with(self, status: EntrantStatus) -> list[str]:
        return [self.name(entrant.id) for entrant in self.info.entrants if entrant.status is status]

    def round_title(self, section: BracketSection, number: int) -> str:
        if section is BracketSection.FINAL:
            return _("Grand final") if number == 1 else _("Grand final reset")
        if section is BracketSection.THIRD:
            return _("Third place")
        if section is BracketSection.LOSERS:
            is_last = (section, number + 1) not in self.round_sizes
            return _("Losers' final") if is_last else _("Losers' round %(n)d") % {"n": number}
        to_go = self.info.rounds - number
        if self.settings.format is TournamentFormat.DOUBLE:
            return _("Winners' round %(n)d") % {"n": number} if to_go else _("Winners' final")
        if self.settings.format is TournamentFormat.SINGLE and to_go < 3:
            return (_("Final"), _("Semi-finals"), _("Quarter-finals"))[to_go]
        return _("Round %(n)d") % {"n": number}

    def title(self, series: SeriesInfo) -> str:
        return self._title(series.section, series.round, series.place)

    def title_of(self, key: str) -> str:
        """Like `title`, also for a series of a round that was not looked up."""
        if key.startswith(BracketSection.ARENA):
            return self._title(BracketSection.ARENA, 1, int(key.rpartition("-")[2]))
        if position := group_position(key):
            return self._title(BracketSection.GROUP, *position)
        return self.title(self.series[key]) if key in self.series else ""

    def title_with_names(self, key: str) -> str:
        """The series' title, and who meets in it if that is known."""
        if (series := self.series.get(key)) is None:
            return self.title_of(key)
        names = [self.name(side.entrant_id) for side in series.sides]
        pairing = " \N{MULTIPLICATION SIGN} ".join(names)
        return f"{self.title(series)} ({pairing})" if all(names) else self.title(series)

    def _title(self, section: BracketSection, number: int, place: int) -> str:
        if section is BracketSection.ARENA:
            return _("Match %(n)d") % {"n": place}
        title = self.round_title(section, number)
        if section is BracketSection.GROUP:  # Some of the round's series may be left out.
            is_alone = self._largest_round == 1
        else:
            is_alone = self.round_sizes[section, number] == 1
        return title if is_alone else f"{title} #{place}"


def look_up(request: WebRequest, code: str, round_number: int | None = None) -> TournamentDisplay:
    """A round robin or Swiss has only that round's series (0 for the current), if one is given."""
    info = bus.ask(GetTournament(request.actor, code.upper(), round_number))
    return TournamentDisplay(info, names_in(info))


def look_up_to_manage(
    request: WebRequest, code: str, round_number: int | None = 0
) -> TournamentDisplay:
    """Look it up for a GM's form, refusing anyone else. The service checks each request again."""
    display = look_up(request, code, round_number)
    if not display.info.may_manage:
        raise Refusal(Reason.NOT_GM)
    return display


def names_in(info: TournamentInfo) -> dict[UUID, str]:
    ids = [info.summary.gm_id, *(entrant.player_id for entrant in info.entrants)]
    ids += (entry.actor_id for entry in info.log)
    return bus.ask(LookUpNames(frozenset(filter(None, ids)), info.controls.names))


def group_position(key: str) -> tuple[int, int] | None:
    """The round and place that a series' key names, in a round robin or Swiss."""
    found = re.fullmatch(rf"{BracketSection.GROUP}-(\d{{1,4}})-(\d{{1,4}})", key)
    return (int(found[1]), int(found[2])) if found else None
