from datetime import timedelta

import pytest
from django.apps import apps
from django.utils import timezone
from msgspec.structs import replace

from fliperama import bus
from fliperama.bus import blobs
from fliperama.contracts import stats
from fliperama.contracts.accounts import PlayerDeleted
from fliperama.contracts.matches import MatchKind, Occupant, Substitution
from fliperama.contracts.messages import Refusal
from fliperama.contracts.stats import HistoryFilter, MatchType, PlayerResult
from fliperama.services.stats.models import RecordedMatch
from tests.services.stats.results import SECOND_WINS, deliver, member, played, result

ATTACK, FIGHT = "score.sunset-drive.medium", "end_ms.sunset-drive.medium"


@pytest.fixture
def ana(database):
    return member("ana").actor


@pytest.fixture
def bia(database):
    return member("bia").actor


def ratings(*actors, game="pong"):
    found = bus.ask(stats.GetRatings(game, frozenset(who.player_id for who in actors)))
    return [found.get(who.player_id) for who in actors]


def history(actor, **wanted):
    page = bus.ask(stats.GetHistory(actor, 1, HistoryFilter(**wanted)))
    return [match.fixture.match_id for match in page.matches]


def board(board_id, actor=None):
    return bus.ask(stats.GetBoard(actor, "smasher", board_id))


def everything():
    models = apps.get_app_config("stats").get_models()
    return {model: list(model.objects.order_by("pk").values()) for model in models}


def test_a_rated_match_moves_both_ratings_in_that_game_only(ana, bia):
    match_id = played(ana, bia, is_rated=True)
    assert ratings(ana, bia) == [1662, 1338]
    assert ratings(ana, bia, game="smasher") == [None, None]
    assert bus.ask(stats.GetMatchReport(match_id)).rating_changes[1] == stats.RatingChange(
        1500, 1338
    )
    assert bus.ask(stats.GetHistory(ana, 1)).rating_changes == {match_id: 162}


def test_only_decided_rated_matches_between_the_registered_count(ana, bia, guest):
    relieved, cancelled = (result(ana, bia, is_rated=True) for _ in range(2))
    relief = (Substitution(1, 900, Occupant(bot_level="easy")),)
    deliver(
        result(ana, bia),
        result(ana, guest(), is_rated=True),
        result(ana, None, is_rated=True, tournament="NIGHT"),
        result(ana, ana, is_rated=True, kind=MatchKind.LOCAL),
        replace(relieved, outcome=replace(relieved.outcome, substitutions=relief)),
        replace(cancelled, outcome=replace(cancelled.outcome, result=None, replay_hash=None)),
    )
    assert len(history(ana)) == 6
    assert ratings(ana, bia) == [None, None]


def test_doubles_rate_all_four_and_a_partner_is_no_opponent(ana, bia):
    partner, other = member("cris").actor, member("duda").actor
    match_id = played(ana, bia, partner, other, mode="doubles", is_rated=True)
    assert ratings(ana, bia, partner, other) == [1662, 1338, 1662, 1338]
    assert history(ana, opponent_id=other.player_id) == [match_id]
    assert history(ana, opponent_id=partner.player_id) == []


def test_an_event_delivered_twice_changes_no_rating_or_statistic(ana, bia):
    events = result(ana, bia, is_rated=True), result(ana, game="smasher", mode="attack")
    deliver(*events)
    once = everything()
    assert ratings(ana) == [1662]
    assert board(ATTACK).places
    deliver(*events)  # As new events, so the bus does not know that they were consumed.
    assert everything() == once


def test_results_that_arrive_together_are_rated_in_the_order_that_they_were_played(ana, bia):
    first, second = result(ana, bia, is_rated=True), result(bia, ana, is_rated=True)
    deliver(second, first)
    assert bus.ask(stats.GetMatchReport(first.fixture.match_id)).rating_changes[0].before == 1500


def test_equal_ratings_share_a_place_and_a_player_below_the_list_is_told_theirs(
    ana, bia, monkeypatch
):
    played(ana, bia, is_rated=True)
    played(member("cris").actor, member("duda").actor, is_rated=True)
    monkeypatch.setattr("fliperama.services.stats.ranked_players.PLACES_PER_BOARD", 2)
    found = bus.ask(stats.GetLeaderboard(bia, "pong"))
    assert [(p.place, p.rating, p.is_provisional) for p in found.places] == [(1, 1662, True)] * 2
    assert (found.mine.place, found.mine.matches) == (3, 1)


@pytest.mark.parametrize(
    ("mode", "board_id", "figure", "best"),
    [("attack", ATTACK, "score", max), ("fight", FIGHT, "end_ms", min)],
)
def test_a_song_board_ranks_each_players_best_ranked_play(ana, bia, mode, board_id, figure, best):
    def play(who, seed, **terms):
        return result(who, game="smasher", mode=mode, levels=("hard",), seed=seed, **terms)

    plays = [play(ana, 1), play(ana, 2), play(ana, 3), play(bia, 4)]
    deliver(*plays, play(member("cris").actor, 1, options={"no_fail": 1}))
    values = [event.outcome.result.figures[0][figure] for event in plays]
    found = board(board_id, ana)
    expected = sorted([best(values[:3]), values[3]], reverse=best is max)
    assert [mark.value for mark in found.places] == expected
    assert found.mine.match_id == plays[values.index(best(values[:3]))].fixture.match_id


def test_each_filter_keeps_only_what_fits(ana, bia):
    day = timezone.now() - timedelta(days=3)
    old = played(ana, bia, at=day, is_rated=True)
    lost = played(ana, None, kind=MatchKind.AI, levels=SECOND_WINS)
    cup = played(bia, ana, levels=SECOND_WINS, tournament="NIGHT")
    song = played(ana, game="smasher", mode="attack")
    assert history(ana) == [song, cup, lost, old]
    assert history(ana, since=day, before=day + timedelta(seconds=1)) == [old]
    assert history(ana, before=day) == []
    assert history(ana, opponent_id=bia.player_id) == [cup, old]
    assert history(ana, opponent_id=bia.player_id, since=day + timedelta(days=1)) == [cup]
    assert history(ana, game="smasher") == history(ana, result=PlayerResult.PLAYED) == [song]
    assert history(ana, type=MatchType.AI) == history(ana, result=PlayerResult.LOST) == [lost]
    assert history(ana, result=PlayerResult.WON, type=MatchType.RATED) == [old]
    assert history(ana, tournament="NIGHT") == history(bia, result=PlayerResult.LOST)[:1] == [cup]
    easy_ai = stats.ai_opponent_id("easy")
    assert history(ana, opponent_id=easy_ai) == [lost]
    recent = stats.RecentOpponents([bia.player_id, easy_ai], ["NIGHT"])
    assert bus.ask(stats.GetRecentOpponents(ana)) == recent


def test_pages_hold_each_match_once_even_when_they_end_together(ana, bia):
    now = timezone.now()
    deliver(*(result(ana, bia, at=now) for _ in range(5)))
    pages = [bus.ask(stats.GetHistory(ana, number, size=2)) for number in (-1, 2, 10**30)]
    assert [(page.number, page.pages) for page in pages] == [(1, 3), (2, 3), (3, 3)]
    assert len({match.fixture.match_id for page in pages for match in page.matches}) == 5


def test_a_party_match_is_kept_but_counts_for_nothing_of_the_lenders(ana):
    match_id = played(ana, game="smasher", mode="attack", tournament="PARTY", nicknames=("Zé",))
    assert bus.ask(stats.GetMatchReport(match_id)).study.tallies
    assert not any(bus.ask(stats.ExportStatsData(ana)).values())
    assert board(ATTACK).places == []


def test_a_deleted_player_leaves_only_matches_that_others_still_have(ana, bia):
    alone = result(ana, game="smasher", mode="attack")
    kept = [played(ana, bia, is_rated=True), played(ana, None, tournament="NIGHT", seed=2)]
    kept.append(played(None, None, tournament="NIGHT", seed=3))
    deliver(alone)
    assert all(bus.ask(stats.ExportStatsData(ana)).values())
    deliver(PlayerDeleted(ana.player_id))
    deliver(alone)  # Late.
    assert not any(bus.ask(stats.ExportStatsData(ana)).values())
    assert ratings(ana, bia) == [None, 1338]
    assert all(blobs.get(bus.ask(stats.FindReplay(None, match_id))) for match_id in kept)
    with pytest.raises(Refusal, match="no_such_match"):
        bus.ask(stats.GetMatchReport(alone.fixture.match_id))
    with pytest.raises(FileNotFoundError):
        blobs.get(alone.outcome.replay_hash)


def test_a_lost_replay_gives_a_plain_report_and_holds_nothing_up(ana, bia):
    event = result(ana, bia)
    blobs.delete(event.outcome.replay_hash)
    deliver(event)
    assert bus.ask(stats.GetMatchReport(event.fixture.match_id)).study.tallies == ()
    assert not RecordedMatch.objects.filter(study__isnull=True).exists()


def test_a_trend_adds_up_the_latest_matches_in_stretches(ana, bia, monkeypatch):
    monkeypatch.setattr("fliperama.services.stats.trends.MATCHES_SUMMED", 5)
    monkeypatch.setattr("fliperama.services.stats.trends.MAX_STRETCHES", 3)
    events = [*(result(bia, ana) for _ in range(3)), *(result(ana, bia) for _ in range(3))]
    deliver(*events)
    trend = bus.ask(stats.GetTrend(ana, HistoryFilter(game="pong")))
    assert (trend.earlier.results, trend.later.results) == (
        {PlayerResult.LOST: 2},
        {PlayerResult.WON: 3},
    )
    assert [stretch.matches for stretch in trend.stretches] == [1, 2, 2]
    winner, loser = events[0].outcome.result.figures
    assert trend.whole.tally["won"] == 3 * winner["points"] + 2 * loser["points"]
    assert bus.ask(stats.GetRivalPerformance(bia.player_id, "pong")).last_at is None
