from collections import Counter
from itertools import pairwise

import pytest
from msgspec.structs import replace

from fliperama.contracts.charts import Note
from fliperama.contracts.game import Input
from fliperama.games.smasher import GAME, rules
from fliperama.games.smasher.rules import DEFEND, DOUBLER, RELEASE, SHIELD, STRIKE

SINGLES = [(1000 * n, 1) for n in range(1, 21)]


def start(moments=SINGLES, seats=1, **chart):
    setup = GAME.set_up("fight", {}, (0,) * seats)
    plain = {"lengthMs": 30_000, "attacks": [], "dangers": [], "healthPercent": 0, "noFail": False}
    material = setup.material | plain | {"moments": moments} | chart
    return rules.start(replace(setup, material=material), seed=7)


def play(state, presses, until=None):
    """Gives the run and the kinds of decision. A press is (ms, key)."""
    inputs = [Input(0, ms, key) for ms, key in sorted(presses)]
    state, decisions = rules.advance(state, inputs, [until or inputs[-1].time])
    return state.runs[0], [decision.kind for decision in decisions if decision.kind != "damage"]


def shifted(notes, error_ms):
    return [(ms + error_ms, lane) for ms, lane in notes]


@pytest.mark.parametrize("side", [-1, 1])
@pytest.mark.parametrize(
    ("error_ms", "grade", "worth"),
    [
        (0, "great", 3),
        (45, "great", 3),
        (46, "good", 2),
        (90, "good", 2),
        (91, "ok", 1),
        (135, "ok", 1),
    ],
)
def test_each_window_includes_its_edge(side, error_ms, grade, worth):
    state = start()
    run, kinds = play(state, shifted(state.notes[:1], side * error_ms))
    assert (kinds, run.score, run.damage, run.combo) == ([grade], worth, worth, 1)
    assert run.histogram.index(1) == min(26, (side * error_ms + 135) // 10)


@pytest.mark.parametrize(("error_ms", "kinds"), [(-136, ["stray"]), (136, ["miss", "stray"])])
def test_a_millisecond_beyond_the_last_window_is_no_hit(error_ms, kinds):
    state = start()
    assert play(state, shifted(state.notes[:1], error_ms))[1] == kinds


def test_a_hit_scores_its_worth_times_the_combo_on_screen():
    state = start()
    scores = [0] + [play(state, state.notes[:n])[0].score for n in range(1, 14)]
    assert [b - a for a, b in pairwise(scores)] == [3, 3, 6, 9, 12, 15, 18, 21, 24, 27, 30, 33, 36]


def test_the_combo_is_capped_at_ten_for_damage_only():
    state = start()
    before, after = (play(state, state.notes[:n])[0] for n in (15, 16))
    assert (after.score - before.score, after.damage - before.damage) == (45, 30)


def test_a_missed_note_costs_a_life_and_the_combo():
    state = start()
    assert play(state, state.notes[:2], until=3135)[0].combo == 2
    run, _ = play(state, state.notes[:2], until=3136)
    assert (run.lives, run.combo, run.best_combo) == (5, 0, 2)


@pytest.mark.parametrize("stray", ["between notes", "wrong lane", "defence"])
def test_a_press_with_no_note_in_reach_only_resets_the_combo(stray):
    state = start()
    lane = state.notes[2][1]
    press = {"between notes": (2500, lane), "wrong lane": (3000, (lane + 1) % 3)}
    run, kinds = play(state, [*state.notes[:2], press.get(stray, (3000, DEFEND))])
    assert (kinds[-1], run.lives, run.combo, run.score, run.note) == ("stray", 6, 0, 6, 2)


def test_each_note_of_a_double_is_judged_by_itself():
    state = start([(1000, 2), (2000, 2)])
    (_, a), (_, b), _, (_, d) = state.notes
    run, kinds = play(state, [(990, b), (1060, a), (2000, d)], until=2200)
    assert (kinds, run.lives) == (["great", "good", "great", "miss"], 5)


def test_one_press_takes_one_note_the_earliest_in_reach():
    state = replace(start(), notes=(Note(1000, 0), Note(1100, 0)))
    assert play(state, [(1100, 0)])[1] == ["ok"]
    assert play(state, [(1100, 0)] * 3)[1] == ["ok", "great", "stray"]


def test_six_misses_end_the_run_unless_it_is_no_fail():
    run, kinds = play(start(), [], until=30_000)
    assert (kinds, run.fate, run.end_ms) == (["miss"] * 6 + ["end"], rules.OUT_OF_LIVES, 6136)
    run, _ = play(start(noFail=True), [], until=30_000)
    assert (run.misses, run.lives, run.fate) == (20, 6, rules.SONG_OVER)


def test_the_boss_falls_when_its_health_reaches_zero():
    state = start(healthPercent=60)
    assert (state.perfect, state.health) == (438, 262)
    assert play(state, state.notes[:14])[0].fate == rules.PLAYING
    state, _ = rules.advance(state, [Input(0, *note) for note in state.notes], [20_000])
    assert (state.runs[0].end_ms, rules.ranks(state)) == (15_000, (1,))


@pytest.mark.parametrize(("health_percent", "rank"), [(100, 2), (0, 1)])
def test_time_running_out_loses_a_fight_and_completes_a_score_attack(health_percent, rank):
    state = start(healthPercent=health_percent)
    state, _ = rules.advance(state, [Input(0, *note) for note in state.notes[1:]], [29_999])
    assert rules.ranks(state) is None
    assert rules.ranks(rules.advance(state, [], [30_000])[0]) == (rank,)


@pytest.mark.parametrize(("zone", "damage"), [((1000, 1001), 6), ((1001, 1500), 3), ((0, 1000), 3)])
def test_a_note_in_a_danger_zone_deals_double_damage_for_the_same_score(zone, damage):
    state = start(dangers=[zone])
    run, _ = play(state, state.notes[:1])
    assert (run.damage, run.score) == (damage, 3)


@pytest.mark.parametrize(("ms", "parried"), [(364, False), (365, True), (635, True), (636, False)])
def test_defence_parries_an_attack_in_reach_and_otherwise_the_notes_speed_up(ms, parried):
    run, _ = play(start(attacks=[(500, 4000)]), [(ms, DEFEND)], until=900)
    assert (run.parries, run.rush_until, run.lives) == ((1, 0, 6) if parried else (0, 4000, 6))


def test_fast_notes_still_land_on_the_beat():
    state = start(attacks=[(500, 4000)])
    assert play(state, state.notes[:2])[1] == ["rush", "great", "great"]


@pytest.mark.parametrize(("used_at", "worth"), [(1001, 6), (1000, 3)])
def test_the_doubler_doubles_the_combo_for_eight_seconds(used_at, worth):
    state = start([(9000, 1)], items=1)
    run, _ = play(state, [(used_at, DOUBLER), *state.notes])
    assert (run.score, run.damage) == (worth, worth)


@pytest.mark.parametrize(("used_at", "lives"), [(1, 6), (0, 5)])
def test_the_shield_saves_lives_for_six_seconds(used_at, lives):
    run, _ = play(start(items=2), [(used_at, SHIELD)], until=6500)
    assert (run.misses, run.lives) == (6, lives)


@pytest.mark.parametrize(("items", "damage"), [(3, 35), (2, 0)])
def test_a_strike_takes_eight_percent_once_and_only_if_it_has_been_won(items, damage):
    run, _ = play(start(items=items, healthPercent=100), [(1, STRIKE), (2, STRIKE)])
    assert (run.damage, len(run.used)) == (damage, bool(damage))


def test_more_damage_wins_a_duel_and_one_players_end_is_not_the_others():
    state = start([(500 * n, 1) for n in range(1, 51)], seats=2)
    sprinter = [Input(0, *note) for note in state.notes[:38]]
    stayer = [Input(1, *note) for index, note in enumerate(state.notes) if index != 25]
    state, _ = rules.advance(state, sprinter, [30_000, 0])
    assert (state.runs[0].fate, rules.ranks(state)) == (rules.OUT_OF_LIVES, None)
    state, _ = rules.advance(state, stayer, [30_000, 30_000])
    assert state.runs[0].score > state.runs[1].score
    assert rules.ranks(state) == (2, 1)


@pytest.mark.parametrize("song", range(3))
@pytest.mark.parametrize(("difficulty", "percent"), [(0, 60), (1, 70), (2, 85)])
def test_lanes_differ_by_seed_and_are_always_playable(song, difficulty, percent):
    setup = GAME.set_up("fight", {"song": song, "difficulty": difficulty}, (0,))
    states = [rules.start(setup, seed) for seed in range(30)]
    assert len({state.notes for state in states}) == 30
    for state in states:
        assert state.health == state.perfect * percent // 100
        assert min(Counter(lane for _, lane in state.notes).values()) > len(state.notes) / 5
        for lane in range(3):
            times = [ms for ms, other in state.notes if other == lane]
            assert min(b - a for a, b in pairwise(times)) >= 280


def with_a_hold(**chart):
    """The first note is held from 1,000 to 2,000 ms."""
    return start([], notes=[(1000, 0), (1500, 1), (3000, 0)], holds=[(0, 1000)], **chart)


@pytest.mark.parametrize(
    ("release_ms", "kind", "combo"), [(1864, "drop", 0), (1865, "held", 3), (2500, "held", 3)]
)
def test_a_hold_is_complete_within_reach_of_its_end_and_costs_no_life(release_ms, kind, combo):
    presses = [(1000, 0), (1500, 1), (1520, RELEASE + 1), (release_ms, RELEASE)]
    run, kinds = play(with_a_hold(), presses, until=2600)
    assert (kinds, run.combo, run.lives) == (["great", "great", kind], combo, 6)


def test_a_missed_hold_costs_one_life_and_pressing_its_tail_gives_nothing():
    run, kinds = play(with_a_hold(), [(1300, 0), (1500, 1)], until=2600)
    assert (kinds, run.lives, run.held) == (["miss", "stray", "great"], 5, 0)


def test_pressing_a_held_key_again_drops_the_hold():
    assert play(with_a_hold(), [(1000, 0), (1200, 0)])[1] == ["great", "drop", "stray"]


def test_a_perfect_play_with_holds_does_the_damage_that_health_is_a_share_of():
    state = with_a_hold()
    run, _ = play(state, state.notes, until=4000)
    assert (run.damage, rules.accuracy(run)) == (state.perfect, 1000)


def test_the_fourth_lane_has_its_own_key_which_three_lanes_ignore():
    wide = start([], notes=[(1000, 3)], lanes=4)
    assert [play(wide, [(1000, key)])[1] for key in (7, DEFEND)] == [["great"], ["stray"]]
    assert play(start(), [(500, 7), (600, RELEASE)])[1] == []


@pytest.mark.parametrize(("release_ms", "kind"), [(700, "rush"), (800, "guarded")])
def test_defence_must_be_held_through_a_guard(release_ms, kind):
    state = start(attacks=[(400, 5000)], guards=[(0, 500)])
    run, kinds = play(state, [(400, DEFEND), (release_ms, RELEASE + DEFEND)])
    assert (kinds, run.rush_until) == (["parry", kind], 5000 if kind == "rush" else 0)
