from uuid import uuid4

import pytest
from msgspec.structs import replace

from fliperama import bus
from fliperama.contracts.accounts import Role
from fliperama.contracts.groups import MakeGroup
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.tournaments.nights import AwardKind
from fliperama.contracts.tournaments.seasons import CreateSeason, EditSeason, GetSeason, ListSeasons
from fliperama.services.tournaments.nights import awards, table
from fliperama.services.tournaments.nights.table import ItemResult
from tests.services.accounts.people import client_as
from tests.services.accounts.steps import actor_of
from tests.services.tournaments.night_driver import NightDriver

A, B, C = (uuid4() for _ in range(3))


@pytest.mark.parametrize("count", [1, 2, 3, 30, 256])
def test_only_a_winner_gets_100_and_the_last_still_gets_points(count):
    points = [table.points_for(place, count) for place in range(1, count + 1)]
    assert points == sorted(points, reverse=True)
    assert points.count(100) == 1
    assert count == 1 or points[-1] == 20


def test_a_tie_on_points_goes_to_the_latest_item():
    def item(*order):
        return [ItemResult(w, n, table.points_for(n, 2), "", ()) for n, w in enumerate(order, 1)]

    standings = table.night_table({1: item(A, B), 2: item(B, A), 3: []})
    assert [(s.player_id, s.place, s.previous_place) for s in standings] == [(B, 1, 2), (A, 2, 1)]


@pytest.mark.parametrize(
    ("outcomes", "comeback", "improvement", "streak"),
    [
        ("", 0, 0, 0),
        ("WWWW", 0, 0, 4),
        ("LLLL", 0, 0, 0),
        ("LLLWWLWW", 3, 50, 0),
        ("LLLLLW", 1, 33, 0),
        ("WWWLLD", 0, -83, 3),
    ],
)
def test_awards_measure_a_run_of_results(outcomes, comeback, improvement, streak):
    measures = awards.comeback, awards.improvement, awards.streak
    assert [measure(outcomes) for measure in measures] == [comeback, improvement, streak]


def test_awards_go_to_others_than_the_winner_and_only_if_earned():
    results = [ItemResult(w, 1, 0, run, ()) for w, run in ((A, "WWWW"), (B, "LLWW"), (C, "LLLL"))]
    given = {award.kind: award.player_id for award in awards.awards_of(results, [A, B, C])}
    assert given == {AwardKind.COMEBACK: B, AwardKind.IMPROVED: B, AwardKind.STREAK: A}
    assert awards.awards_of(results, [C]) == []


def test_a_season_counts_each_ones_best_nights_and_then_attendance():
    nights = [{A: 1, B: 2, C: 3}, {A: 2, B: 1}, {B: 2, C: 1}]
    standings = table.season_table(nights, counted=1)
    assert [(s.player_id, s.place, s.points, s.attended) for s in standings] == [
        (B, 1, 100, 3),
        (A, 2, 100, 2),
        (C, 2, 100, 2),
    ]
    assert [score and score.is_counted for score in standings[1].scores] == [True, False, None]


@pytest.mark.postgresql
def test_a_groups_season_has_its_champions_and_is_closed_to_strangers(guest):
    gm, people = actor_of(client_as(Role.GM, "Gil")), [guest(), guest()]
    group_id = bus.ask(MakeGroup(gm, "Chess club"))
    spring, autumn = (bus.ask(CreateSeason(gm, name, 2, group_id)) for name in ("Spring", "Autumn"))
    for season_id, winner in ((spring, 0), (autumn, 1), (autumn, 1), (autumn, 0)):
        NightDriver(guest, people, gm=gm, season_id=season_id).start().ends_arena_with(winner)
    NightDriver(guest, 0, gm=gm, season_id=autumn).start().ends_arena_with()
    coming = NightDriver(guest, 0, gm=gm, season_id=autumn)
    bus.ask(EditSeason(gm, spring, "Spring", 2, has_ended=True))
    board, (first, second) = bus.ask(GetSeason(people[0], autumn)), (p.player_id for p in people)
    assert [(s.player_id, s.points, s.attended) for s in board.table] == [
        (second, 200, 3),
        (first, 120, 3),
    ]
    assert [night.champion_ids for night in board.nights] == [(second,), (second,), (first,)]
    assert [(past.summary.name, past.champion_ids) for past in board.past] == [("Spring", (first,))]
    assert [night.code for night in board.upcoming] == [coming.code]
    other_gm = replace(guest(), role=Role.GM)
    assert len(bus.ask(ListSeasons(people[0]))) == 2
    assert bus.ask(ListSeasons(other_gm)) == []
    for act, reason in (
        (lambda: bus.ask(GetSeason(None, autumn)), Reason.NO_SUCH_SEASON),
        (lambda: bus.ask(GetSeason(other_gm, autumn)), Reason.NO_SUCH_SEASON),
        (lambda: bus.ask(CreateSeason(other_gm, "Mine", 2, group_id)), Reason.NO_SUCH_GROUP),
        (lambda: NightDriver(guest, 0, gm=other_gm, season_id=autumn), Reason.NOT_GM),
        (lambda: NightDriver(guest, 0, gm=gm, season_id=spring), Reason.SEASON_OVER),
    ):
        with pytest.raises(Refusal) as caught:
            act()
        assert caught.value.reason is reason
