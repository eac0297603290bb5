"""What a change costs in queries, rows and events must not grow with the entrants."""

from collections import Counter
from functools import partial
from uuid import uuid4

import msgspec
import pytest
from django.core.management import call_command
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from msgspec.structs import replace

from fliperama import bus
from fliperama.bus.models import OutboxEvent
from fliperama.contracts.accounts import Role
from fliperama.contracts.matches import MatchStarted
from fliperama.contracts.tournaments.gm_requests import AddEntrants, AwardSeries, SetPhase
from fliperama.contracts.tournaments.notifications import TournamentNews
from fliperama.contracts.tournaments.player_requests import JoinTournament, PressReady
from fliperama.contracts.tournaments.queries import GetMatchCall, GetTournamentBoard
from fliperama.contracts.tournaments.settings import TournamentFormat
from fliperama.contracts.tournaments.state import TournamentPhase
from fliperama.services.tournaments import match_flow, rows
from fliperama.services.tournaments.models import Series
from tests.services.tournaments.driver import BRACKET_FORMATS, TournamentDriver


def crowd(guest, count, kind):
    """No events are relayed in these tests, so the players need no accounts."""
    cup = TournamentDriver(guest, format=kind)
    cup.players = [replace(cup.gm, role=Role.PLAYER, player_id=uuid4()) for _ in range(count)]
    bus.ask(AddEntrants(cup.gm, cup.code, tuple(who.player_id for who in cup.players[:-1])))
    return cup


def cost(act):
    """Returns how many queries it makes, and how many rows it reads, packed together or not."""
    counts, select = Counter(), rows.select

    def count_row(cursor, row):
        counts["rows"] += 1
        return row

    def count_packed(*arguments):
        found = select(*arguments)
        counts["rows"] += len(found)
        return found

    with pytest.MonkeyPatch.context() as patch, CaptureQueriesContext(connection) as queries:
        patch.setattr(rows, "select", count_packed)
        if connection.vendor == "sqlite":
            patch.setattr(connection.connection, "row_factory", count_row)
        act()
    return sum(query["sql"] not in ("BEGIN", "COMMIT") for query in queries), counts["rows"]


def costs_of_a_night(guest, count, kind):
    cup = crowd(guest, count, kind)

    def ask(request):
        return cost(partial(bus.ask, request))

    costs = {"join": ask(JoinTournament(cup.players[-1], cup.code))}
    start = ask(SetPhase(cup.gm, cup.code, TournamentPhase.RUNNING))
    info = bus.ask(GetTournamentBoard(cup.code)).info
    costs["unchanged board"] = ask(GetTournamentBoard(cup.code))
    series, other = info.series[:2]
    for side, entrant_id in enumerate(series.entrant_ids):
        player = next(cup.players[who.seed - 1] for who in info.entrants if who.id == entrant_id)
        costs[f"ready {side}"] = ask(PressReady(player, cup.code))
    started = MatchStarted(Series.objects.get(tournament=cup.code, key=series.key).match_id)
    costs["started"] = cost(partial(transaction.atomic(match_flow.open_the_doors), started))
    costs["call"] = ask(GetMatchCall(player, cup.code))
    award = ask(AwardSeries(cup.gm, cup.code, other.key, other.entrant_ids[0]))
    return costs, {"start": start[0], "award": award[0]}


@pytest.mark.parametrize("kind", BRACKET_FORMATS)
def test_sixty_four_entrants_cost_what_eight_do(guest, kind):
    costs_of_a_night(guest, 8, kind)  # The only tournament under way would make fewer queries.
    few, many = (costs_of_a_night(guest, count, kind) for count in (8, 64))
    assert few == many
    assert many[0]["unchanged board"][0] == 1


def test_one_change_publishes_one_piece_of_news_of_each_kind(guest):
    cup = crowd(guest, 9, TournamentFormat.SWISS)

    def news_of(phase):
        OutboxEvent.objects.all().delete()
        bus.ask(SetPhase(cup.gm, cup.code, phase))
        bodies = OutboxEvent.objects.filter(name="TournamentNews").values_list("body", flat=True)
        news = [msgspec.json.decode(body, type=TournamentNews) for body in bodies]
        return sorted((each.headline, len(each.player_ids)) for each in news)

    assert news_of(TournamentPhase.RUNNING) == [("called", 8), ("started", 8)]
    assert news_of(TournamentPhase.PAUSED) == [("call_over", 8), ("paused", 8)]
    assert news_of(TournamentPhase.RUNNING) == [("called", 8), ("resumed", 8)]
    assert news_of(TournamentPhase.CANCELLED) == [("call_over", 8), ("cancelled", 8)]


def test_a_call_outlasts_the_migration_that_indexes_it_in_both_directions(guest):
    cup = TournamentDriver(guest, 3).start()
    before = cup.info().series
    call_command("migrate", "tournaments", "0005", verbosity=0)
    call_command("migrate", "tournaments", verbosity=0)
    assert cup.info().series == before
    cup.beats(1, 2)
