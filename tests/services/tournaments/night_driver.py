"""A night that a test drives over the bus."""

import pytest
from msgspec.structs import replace

from fliperama import bus
from fliperama.bus import outbox
from fliperama.contracts.accounts import Role
from fliperama.contracts.messages import Refusal
from fliperama.contracts.tournaments.nights import (
    CreateNight,
    GetNight,
    JoinNight,
    MoveOn,
    SetNightPhase,
    TournamentPlan,
)
from fliperama.contracts.tournaments.player_requests import PressReady
from fliperama.contracts.tournaments.queries import GetMatchCall, GetTournament
from fliperama.contracts.tournaments.settings import TournamentFormat, TournamentSettings
from fliperama.contracts.tournaments.state import TournamentPhase
from tests.services.tournaments.driver import pass_time, win


def plan(kind="arena", top=0, **terms):
    terms = {"name": kind.title(), "game": "pong", "options": {}, **terms}
    return TournamentPlan(TournamentSettings(format=TournamentFormat(kind), **terms), top)


class NightDriver:
    def __init__(self, guest, people, *plans, gm=None, season_id=None):
        """`people` is a number of new guests, or a list of actors."""
        self.gm = gm or replace(guest(), role=Role.GM)
        self.code = bus.ask(CreateNight(self.gm, "Friday", plans or (plan(),), season_id))
        self.people = [guest() for _ in range(people)] if isinstance(people, int) else people
        for person in self.people:
            self.ask(JoinNight, by=person)

    def ask(self, request, *arguments, by=None, **named):
        bus.ask(request(by or self.gm, self.code, *arguments, **named))
        outbox.relay()
        return self

    def refusal(self, *arguments, **named):
        before = self.board()
        with pytest.raises(Refusal) as caught:
            self.ask(*arguments, **named)
        assert self.board() == before
        return caught.value

    def start(self):
        return self.ask(SetNightPhase, TournamentPhase.RUNNING)

    def board(self):
        return bus.ask(GetNight(self.code))

    def item(self):
        return bus.ask(GetTournament(None, self.board().current.tournament))

    def number_of(self, player_id):
        return [person.player_id for person in self.people].index(player_id)

    def entered(self):
        return [self.number_of(who.player_id) for who in self.item().entrants]

    def table(self):
        return [(self.number_of(row.player_id), row.points) for row in self.board().table]

    def call(self, number):
        return bus.ask(GetMatchCall(self.people[number], self.board().current.tournament))

    def wins(self, winner, loser=None, **how):
        """Name the loser too in a bracket, where both press Ready."""
        for number in () if loser is None else (winner, loser):
            bus.ask(PressReady(self.people[number], self.board().current.tournament))
        outbox.relay()
        win(self.people[winner], self.call(winner).match_id, **how)

    def ends_arena_with(self, *winners, **how):
        self.ask(MoveOn, self.board().current.id)
        for number in winners:
            self.wins(number, **how)
        pass_time(0)
        return self
