"""The raid's rules, with no server: fairness, the room's joint acts, and its saved state."""

from functools import partial
from random import Random

import msgspec
import pytest

from bench.balance.players import chord_masher, masher, reader
from bench.balance.raids import MARK, inputs_of, mixed, setup_of
from fliperama.contracts.game import Input, Setup
from fliperama.contracts.raid_rules import LEAVE, REMOVE, ROOM, play_through
from fliperama.games.smasher import GAME, rules
from fliperama.games.smasher.raid import run
from fliperama.games.smasher.raid.fight import AWAY, DOWN, IDLE, BossFight
from fliperama.games.smasher.raid.material import TAP_ALONG_MS

SEED = 7
SETUP = setup_of()
MATERIAL = SETUP.material
STATES = [rules.start(Setup("", {}, (0,), chart), SEED) for chart in MATERIAL["charts"]]
END_MS, LAST_PHASE_MS = STATES[0].chart.length_ms, MATERIAL["phasesMs"][-1]
FIRST_ATTACK_MS = STATES[0].chart.attacks[0][0]
perfect = partial(reader, spread_ms=0, forgets=0)
middling = partial(reader, spread_ms=45, forgets=0.03)


def idle(state, dice):
    return []


def only(player, keeps):
    return lambda state, dice: [press for press in player(state, dice) if keeps(*press)]


def inputs(*seats, setup=SETUP):
    return inputs_of(setup, SEED, seats, Random(1))


def play(moves, setup=SETUP):
    fight = BossFight(setup, SEED)
    frames = play_through(fight, moves)
    return frames, fight.result().figures


def events(frames, *kinds):
    return [(f.time, *event) for f in frames for event in f.events if event[0] in kinds]


def health_at(frames, ms):
    return next(frame.health for frame in frames if frame.time >= ms)


def held_back(moves, seat, from_ms, until_ms):
    """The seat's inputs in that time all arrive at its end."""

    def arrival(m):
        return until_ms if m.seat == seat and from_ms <= m.time < until_ms else m.time

    return sorted(moves, key=arrival)


def test_a_perfect_play_counts_the_same_on_every_difficulty():
    fight = BossFight(SETUP, SEED)
    play_through(fight, inputs((0, perfect), (1, perfect), (2, perfect)))
    assert fight.result().ranks == (1, 1, 1)
    assert {(seat["share"], seat["grade"]) for seat in fight.result().figures} == {(1000, 4)}
    alone = [health_at(play(inputs((d, perfect)))[0], MATERIAL["phasesMs"][0]) for d in range(3)]
    assert max(alone) - min(alone) <= 30


@pytest.mark.parametrize("size", [1, 3, 40])
def test_even_a_perfect_room_cannot_win_before_the_last_phase(size):
    setup = setup_of(level=0)
    frames, figures = play(inputs(*[(2, perfect)] * size, setup=setup), setup)
    assert health_at(frames, LAST_PHASE_MS) >= 100
    assert figures[0]["won"] == 1
    assert sorted({frame.phase for frame in frames}) == [0, 1, 2, 3]


def test_a_room_that_gives_up_in_the_last_phase_loses():
    tires = only(perfect, lambda ms, key: ms < LAST_PHASE_MS + 10_000)
    assert play(inputs((1, tires), (1, tires)))[1][0]["won"] == 0


def test_idle_phones_do_not_drag_the_room_down():
    keen = [(1, perfect)] * 3
    alone, _ = play(inputs(*keen))
    crowded, figures = play(inputs(*keen, *[(0, idle)] * 30))
    assert figures[0]["won"] == 1
    assert abs(health_at(crowded, LAST_PHASE_MS) - health_at(alone, LAST_PHASE_MS)) <= 20
    assert crowded[300].heroes[3:] == str(IDLE) * 30
    assert events(crowded, "parry")[0][2:] == (3, 3)


@pytest.mark.parametrize("player", [masher, chord_masher])
def test_mashing_earns_less_than_a_beginner_and_never_wins(player):
    beginner = partial(reader, spread_ms=90, forgets=0.25)
    _, figures = play(inputs((0, player), (0, beginner)))
    assert figures[0]["share"] < figures[1]["share"] / 2
    gentle = setup_of(level=0)
    assert play(inputs(*[(0, player)] * 5, setup=gentle), gentle)[1][0]["won"] == 0


def test_a_room_of_beginners_who_try_is_in_with_a_chance():
    beginner = partial(reader, spread_ms=90, forgets=0.25)
    frames, _ = play(inputs(*[(0, beginner)] * 30))
    assert frames[-1].health < 30


def test_the_fight_stays_close_in_a_room_that_fills_or_empties():
    arrive = only(middling, lambda ms, key: ms > 50_000)
    depart = only(middling, lambda ms, key: ms < 50_000)
    for others in (arrive, depart):
        frames, _ = play(inputs(*[(1, middling)] * 10, *[(1, others)] * 60))
        assert health_at(frames, END_MS - 12_000) > 0
        assert frames[-1].health < 30


def test_a_bad_start_neither_pays_nor_freezes_the_boss_s_health():
    def fumbles(state, dice):
        strays = [(ms, rules.DEFEND) for ms in range(1_000, 40_000, 250)]
        return perfect(state, dice) + strays

    clean, fumbled = (play(inputs((1, player)))[0] for player in (perfect, fumbles))
    healths = [health_at(fumbled, ms) for ms in range(42_000, LAST_PHASE_MS, 4_000)]
    assert healths == sorted(set(healths), reverse=True)
    assert health_at(fumbled, 60_000) > health_at(clean, 60_000) - 50


def test_the_fallen_come_back_sooner_if_the_others_keep_their_combos():
    def down_ms(others):
        pauses = only(perfect, lambda ms, key: not 20_000 < ms < 26_000)
        moves = inputs((2, pauses), *others)
        # A stray press now and then shows that the player is still there.
        moves += (Input(0, ms, rules.DEFEND) for ms in range(20_600, 26_000, 1_000))
        frames, figures = play(sorted(moves, key=lambda move: move.time))
        assert figures[0]["great"] > 300
        looks = "".join(frame.heroes[0] for frame in frames).lstrip("0123")
        return 100 * (len(looks) - len(looks.lstrip(str(DOWN)))), events(frames, "revival")

    (alone_ms, _), (helped_ms, revivals) = down_ms([]), down_ms([(1, perfect)] * 3)
    assert alone_ms == pytest.approx(MATERIAL["downMs"], abs=400)
    assert helped_ms == pytest.approx(MATERIAL["downMs"] / 2, abs=400)
    assert revivals[0][2] == 0


@pytest.mark.parametrize(("defenders", "kind"), [(2, "parry"), (1, "blow")])
def test_half_of_the_room_must_parry(defenders, kind):
    careless = only(perfect, lambda ms, key: key != rules.DEFEND)
    frames, _ = play(inputs(*[(0, perfect)] * defenders, *[(0, careless)] * (4 - defenders)))
    time, *event = events(frames, "parry", "blow")[0]
    assert event == [kind, defenders, 4]
    assert 250 <= time - FIRST_ATTACK_MS - rules.REACH_MS < 350


def test_hammering_defence_is_no_parry_for_the_room():
    def hammers(state, dice):
        return [(ms, rules.DEFEND) for ms in range(0, END_MS, 200)]

    assert events(play(inputs((0, hammers)))[0], "parry", "blow")[0][1:] == ("blow", 0, 1)


def test_only_combos_fill_the_meter_which_fires_when_full_and_after_the_last_note():
    frames, _ = play(inputs((1, perfect)))
    assert events(frames, "strike")[0][3] >= 50
    assert max(frame.meter for frame in frames) > 900

    def breaks(state, dice):
        return perfect(state, dice) + [(ms, rules.DEFEND) for ms in range(0, END_MS, 1_500)]

    assert events(play(inputs((1, breaks)))[0], "strike") == []


def test_presses_that_arrive_late_earn_their_own_grades_and_damage_but_miss_the_parry():
    moves = inputs((1, middling), (1, perfect), (1, perfect))
    prompt_frames, prompt = play(moves)
    late_frames, late = play(held_back(moves, 1, FIRST_ATTACK_MS - 1_000, FIRST_ATTACK_MS + 2_000))
    assert late == prompt
    after_ms = FIRST_ATTACK_MS + 2_500
    assert abs(health_at(late_frames, after_ms) - health_at(prompt_frames, after_ms)) <= 1
    assert events(late_frames, "parry")[0][2] == events(prompt_frames, "parry")[0][2] - 1


def test_hits_that_are_hoarded_count_for_their_player_but_not_against_the_boss():
    moves = inputs((1, perfect))
    frames, figures = play(held_back(moves, 0, 1, 50_000))
    assert figures[0]["share"] == 1000
    assert 1000 - health_at(frames, 50_200) < 2 / 3 * (1000 - health_at(play(moves)[0], 50_200))


def test_the_result_waits_a_little_for_a_phone_that_is_cut_off_at_the_end():
    frames, figures = play(held_back(inputs((1, perfect)), 0, END_MS - 4_000, END_MS + 3_000))
    assert next(frame.time for frame in frames if frame.ending) == pytest.approx(
        END_MS + 3_000, abs=100
    )
    assert figures[0]["share"] == 1000


def test_someone_who_steps_out_misses_nothing_and_comes_back_at_the_present():
    moves = [m for m in inputs((1, perfect)) if m.seat == ROOM or not 30_000 < m.time < 61_000]
    moves += [Input(0, 30_100, LEAVE), Input(0, 60_000, run.ENTER_VALUES[1])]
    frames, figures = play(sorted(moves, key=lambda move: move.time))
    assert (figures[0]["misses"], figures[0]["falls"]) == (0, 0)
    assert 500 < figures[0]["share"] < 800
    assert frames[450].heroes == str(AWAY)


def test_teams_race_by_share_and_not_by_head_count():
    setup = setup_of(teams=2)
    seats = [(1, middling if seat % 2 == 0 else idle) for seat in range(12)]
    seats[1] = (0, perfect)
    _, figures = play(inputs(*seats, setup=setup), setup)
    assert [seat["team"] for seat in figures[:4]] == [1, 2, 1, 2]
    assert figures[1]["team_score"] > 950 > figures[0]["team_score"] > 400


def test_the_room_s_delay_is_the_median_of_the_tap_along_if_enough_took_part():
    fight = BossFight(setup_of(tap_along=1), SEED)
    for seat in range(5):
        fight.take(Input(seat, 0, run.ENTER_VALUES[0]))
    fight.take(Input(2, 0, run.ON_TIME + 600))
    assert fight.settle(11_500).delay_ms is None
    for seat, ms in enumerate((120, 90)):
        fight.take(Input(seat, 0, run.ON_TIME + ms))
    assert fight.settle(12_000).delay_ms == 120
    fight.take(Input(0, 0, run.ON_TIME + 500))
    assert fight.settle(TAP_ALONG_MS).delay_ms == 120


def test_awards_go_to_people_off_the_podium_and_the_removed_get_nothing():
    moves = inputs(*[(1, perfect)] * 4, *[(1, middling)] * 4, (0, idle))
    moves.insert(len(moves) // 2, Input(0, moves[len(moves) // 2].time, REMOVE))
    fight = BossFight(SETUP, SEED)
    ending = play_through(fight, moves)[-1].ending
    assert [seat for _, seat, _ in ending.podium] == [1, 2, 3]
    winners = [seat for _, seat, _ in ending.awards]
    assert len(set(winners)) == len(winners) >= 3
    assert set(winners) <= {4, 5, 6, 7}
    assert fight.absentees() == (0, 8)


def test_a_fight_that_is_saved_and_restored_goes_on_the_same():
    dice, setup = Random(3), setup_of(teams=2)
    moves = inputs(*(mixed(dice) for _ in range(8)), setup=setup)
    fight, frames = BossFight(setup, SEED), []
    for start in range(0, len(moves), 333):
        frames += play_through(fight, moves[start : start + 333])
        fight = BossFight(setup, SEED, fight.save())
    assert (frames, fight.result().figures) == play(moves, setup)


@pytest.mark.node
def test_a_phone_judges_any_inputs_as_the_server_does(node):
    dice, plays = Random(5), []
    for _ in range(30):
        presses = middling(STATES[dice.randrange(3)], dice)[:: dice.randint(1, 3)]
        odd = [LEAVE, MARK, 5, run.ON_TIME, *range(4), *run.ENTER_VALUES, *run.ENTER_VALUES]
        others = [(dice.randrange(END_MS + 500), dice.choice(odd)) for _ in range(40)]
        plays.append([(0, run.ENTER_VALUES[0]), *sorted(presses + others)])
    expected = []
    for moves in plays:
        own = run.Run()
        decisions = [run.take(own, STATES, MATERIAL["downMs"], *move) for move in moves]
        expected.append([own, decisions])
    assert any(own.falls for own, _ in expected)
    module = (GAME.folder / "static" / "raid" / "run.js").as_uri()
    given = {"module": module, "material": MATERIAL, "seed": SEED, "plays": plays}
    twin = node("games/smasher/raid-twin.js", given)
    assert twin == msgspec.json.decode(msgspec.json.encode(expected))
