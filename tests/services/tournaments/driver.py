"""A tournament that a test drives over the bus, deciding each match itself."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.db.models import F
from django.utils import timezone
from msgspec.structs import replace

from fliperama import bus
from fliperama.bus import outbox
from fliperama.contracts.accounts import Role
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.game import Result
from fliperama.contracts.matches import GetMatch, MatchFinished, Outcome
from fliperama.contracts.messages import Refusal
from fliperama.contracts.tournaments.gm_requests import CreateTournament, SetPhase
from fliperama.contracts.tournaments.player_requests import JoinTournament, PressReady
from fliperama.contracts.tournaments.queries import GetMatchCall, GetTournament
from fliperama.contracts.tournaments.settings import Seeding, TournamentFormat, TournamentSettings
from fliperama.contracts.tournaments.state import TournamentPhase
from fliperama.services.tournaments import arenas, match_flow
from fliperama.services.tournaments.models import Entrant, Item, Night, Series, Tournament
from fliperama.services.tournaments.nights import progress

BRACKET_FORMATS = [kind for kind in TournamentFormat if kind is not TournamentFormat.ARENA]


class TournamentDriver:
    def __init__(self, guest, players=0, **terms):
        self.gm = replace(guest(), role=Role.GM)
        terms = {"game": "pong", "options": {}, "format": TournamentFormat.SINGLE, **terms}
        self.settings = TournamentSettings(name="Friday cup", **{"seeding": Seeding.HAND, **terms})
        self.code = bus.ask(CreateTournament(self.gm, self.settings))
        self.players = [guest() for _ in range(players)]
        for player in self.players:
            self.ask(JoinTournament, by=player)

    def ask(self, request, *arguments, by=None, **named):
        reply = bus.ask(request(by or self.gm, self.code, *arguments, **named))
        outbox.relay()
        return reply

    def refusal(self, *arguments, **named):
        before = self.info()
        with pytest.raises(Refusal) as caught:
            self.ask(*arguments, **named)
        assert replace(self.info(), ends_at=None) == replace(before, ends_at=None)
        return caught.value

    def start(self):
        self.ask(SetPhase, TournamentPhase.RUNNING)
        return self

    def info(self):
        return self.ask(GetTournament)

    def series(self, key):
        return next(series for series in self.info().series if series.key == key)

    def id_of(self, player):
        return next(who.id for who in self.info().entrants if who.player_id == player.player_id)

    def podium(self):
        ids = {self.id_of(player): n for n, player in enumerate(self.players)}
        return [ids[standing.entrant_id] for standing in self.info().standings]

    def begin(self, *numbers):
        """The players press Ready. Returns their match's fixture."""
        for number in numbers:
            self.ask(PressReady, by=self.players[number])
        return self.fixture(self.ask(GetMatchCall, by=self.players[numbers[0]]).match_id)

    def fixture(self, match_id):
        return bus.ask(GetMatch(None, match_id)).fixture

    def beats(self, winner, loser):
        fixture = self.begin(winner, loser)
        seat = fixture.seats_of(self.players[winner].player_id)[0]
        return finish(fixture, (1, 5) if seat else (5, 1))

    def time_runs_out(self):
        Series.objects.exclude(deadline=None).update(deadline=timezone.now())
        match_flow.forfeit_no_shows()
        outbox.relay()


class ArenaDriver(TournamentDriver):
    def __init__(self, guest, players=0, **terms):
        super().__init__(guest, players, format=TournamentFormat.ARENA, **terms)

    def call(self, number):
        return self.ask(GetMatchCall, by=self.players[number])

    def opponent(self, number):
        """The number of whom the player is paired with, or None."""
        key = self.call(number).key
        others = (n for n in range(len(self.players)) if n != number and self.call(n).key == key)
        return next(others) if key else None

    def wins(self, number, **how):
        return win(self.players[number], self.call(number).match_id, **how)

    def standing(self, number):
        entrant_id = self.id_of(self.players[number])
        return next(s for s in self.info().standings if s.entrant_id == entrant_id)


def win(player, match_id, scores=(5, 1), **figures):
    """The player's score comes first."""
    fixture = bus.ask(GetMatch(None, match_id)).fixture
    seat = fixture.seats_of(player.player_id)[0]
    return finish(fixture, scores[::-1] if seat else scores, **figures)


def pass_time(seconds):
    """Move every deadline of arenas and nights nearer, and run the jobs that watch them."""
    for model, columns in (
        (Tournament, ("started_at", "bell_at", "paused_at", "closes_at", "pairs_at")),
        (Entrant, ("free_at",)),
        (Night, ("next_at",)),
        (Item, ("next_at",)),
    ):
        model.objects.update(**{name: F(name) - timedelta(seconds=seconds) for name in columns})
    jobs = arenas.keep_time, arenas.pair_those_who_have_waited, progress.score_items
    for job in (*jobs, progress.end_raid_podiums, progress.end_breaks):
        job()
        outbox.relay()


def finish(fixture, scores, gone=(), **figures_of_both):
    """With no scores, the match is cancelled. Otherwise whoever is `gone` loses it."""
    game = find_game(fixture.game)
    blank = dict.fromkeys(game.rules.figures(_opening(game, fixture))[0], 0)
    blank |= figures_of_both
    figures = tuple(blank | {game.mode(fixture.mode).score: score} for score in scores)
    beaten = gone or [seat for seat, score in enumerate(scores) if score < max(scores)]
    result = Result(tuple(1 + (seat in beaten) for seat in range(len(scores))), figures)
    outcome = Outcome(timezone.now(), 60_000, gone, result if scores else None, None)
    return deliver(MatchFinished(fixture, outcome))


def deliver(event):
    with transaction.atomic():
        bus.publish(event)
    outbox.relay()
    return event


def all_at_once(*acts):
    def run(act):
        try:
            act()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(acts)) as pool:
        list(pool.map(run, acts))
    outbox.relay()


def _opening(game, fixture):
    setup = game.set_up(fixture.mode, fixture.options, (0,) * len(fixture.occupants))
    return game.rules.start(setup, 1)
