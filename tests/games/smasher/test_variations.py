"""The options that change a chart, the bosses' own attacks, and the boards that they go on."""

from itertools import pairwise, product

import pytest

from fliperama.contracts.game import Input
from fliperama.games.smasher import GAME, rules
from fliperama.games.smasher.built_in_songs import SONGS
from fliperama.games.smasher.modes import AS_WRITTEN

CHARTS = list(product(range(len(SONGS)), range(4)))


def start(mode="fight", seed=1, **options):
    return rules.start(GAME.set_up(mode, GAME.mode(mode).checked_options(options), (0,)), seed)


def play_perfectly(state):
    presses = [*state.notes, *((ms, rules.DEFEND) for ms, _ in state.chart.attacks)]
    inputs = [Input(0, ms, key) for ms, key in sorted(presses)]
    return rules.advance(state, inputs, [state.chart.length_ms])[0].runs[0]


def board(mode="fight", **options):
    return GAME.analyst.board_id_for(mode, GAME.mode(mode).checked_options(options), None)


@pytest.mark.parametrize(("song", "level"), CHARTS)
def test_no_note_falls_on_a_lane_that_is_held(song, level):
    for seed in range(5):
        state = start(seed=seed, song=song, difficulty=level, notes=AS_WRITTEN)
        assert bool(state.chart.holds) == (song >= 3)
        for index, length_ms in state.chart.holds:
            ms, lane = state.notes[index]
            later = [note.ms for note in state.notes if note.lane == lane and note.ms > ms]
            assert all(other > ms + length_ms + rules.REACH_MS for other in later)


@pytest.mark.parametrize(("song", "level"), CHARTS)
def test_a_boss_s_own_attacks_can_all_be_met_and_leave_the_best_time_alone(song, level):
    terms = {"song": song, "difficulty": level, "notes": AS_WRITTEN}
    plain, tricky = start(**terms), start(**terms, tactics=1)
    assert tricky.chart.show.tricks
    assert len(tricky.chart.show.phases_ms) == 2
    assert all(b[0] - a[0] > 2 * rules.REACH_MS for a, b in pairwise(tricky.chart.attacks))
    first, second = play_perfectly(plain), play_perfectly(tricky)
    assert (second.fate, second.end_ms, second.rush_until) == (rules.BOSS_DOWN, first.end_ms, 0)


def test_no_two_bosses_fight_alike():
    shows = [start(song=song, tactics=1).chart.show for song in range(len(SONGS))]
    assert len({tuple(name for *_, name in show.tricks) for show in shows}) == len(SONGS)


def test_a_match_that_asks_for_nothing_new_has_nothing_new():
    for mode, song in product(("fight", "attack", "duel", "practice"), range(len(SONGS))):
        options = GAME.mode(mode).checked_options({"song": song})
        chart = rules.start(GAME.set_up(mode, options, (0,)), 1).chart
        assert (chart.holds, chart.guards, chart.lanes) == ((), (), 3)
        assert GAME.extensions(mode, options, None) == set()


def test_song_speed_moves_every_note_and_sudden_death_leaves_one_life():
    usual, fast = start(), start(rate=150, sudden_death=1)
    assert [note.ms for note in fast.notes] == [note.ms * 100 // 150 for note in usual.notes]
    run = rules.advance(fast, [], [fast.chart.length_ms])[0].runs[0]
    assert (run.fate, run.misses) == (rules.OUT_OF_LIVES, 1)


def test_a_practised_section_repeats_with_its_holds():
    terms = {"song": 3, "section": 4, "notes": AS_WRITTEN}
    once, thrice = (start("practice", **terms, loops=times) for times in (1, 3))
    period_ms = thrice.chart.show.loop_ms
    expected = [note.ms + loop * period_ms for loop in range(3) for note in once.notes]
    assert [note.ms for note in thrice.notes] == expected
    assert play_perfectly(thrice).held == 3 * len(once.chart.holds) > 0


def test_the_daily_song_is_the_same_for_everyone_and_changes_with_the_day():
    week = [start("daily", day=day) for day in range(20_000, 20_006)]
    assert start("daily", seed=2, day=20_000).notes == week[0].notes
    assert len({state.chart.show.title for state in week}) == 6
    assert all(play_perfectly(state).dropped == 0 for state in week)


def test_each_variation_that_changes_the_play_has_a_board_of_its_own():
    changes = [{}, {"rate": 125}, {"hidden": 1}, {"sudden_death": 1}, {"notes": AS_WRITTEN}]
    ids = [board(song=3, **change) for change in changes] + [board("daily", day=5)]
    assert len(set(ids)) == len(ids)
    assert [GAME.analyst.find_board(each, None).id for each in ids] == ids
    assert len({GAME.analyst.find_board(each, None).variations for each in ids[:-1]}) == len(
        changes
    )
    assert board(notes=AS_WRITTEN, tactics=1, mirror=1) == "end_ms.sunset-drive.medium"
    assert GAME.analyst.find_board("end_ms.sunset-drive.medium.rate101", None) is None
