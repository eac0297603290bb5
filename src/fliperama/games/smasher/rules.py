"""The rules of Rhythm Smasher. `static/rules.js` has the same functions in the same order.

Each seat has a run of its own through the same notes. Time is in milliseconds of the play. A press
is judged as soon as it is known, since a seat's inputs come in order.
"""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import takewhile

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from fliperama.contracts.charts import Note
from fliperama.contracts.game import Decision, Input, Setup
from fliperama.games.smasher.chart import LIVES, Chart
from fliperama.games.smasher.lanes import assign_lanes

# An input is a lane, 0 to 2, or one of these.
DEFEND, DOUBLER, SHIELD, STRIKE = 3, 4, 5, 6
LANE_KEYS = (0, 1, 2, 7)
"""The input that presses each lane. Only a chart with four lanes has the last."""
RELEASE = 8
"""Added to a lane's input or to `DEFEND`, it lets that key go."""

GRADES = (("great", 45, 3), ("good", 90, 2), ("ok", 135, 1))
"""Each grade's name, window and worth."""
REACH_MS = 135
DAMAGE_COMBO_CAP = 10
DOUBLER_MS = 8_000
SHIELD_MS = 6_000
STRIKE_PERCENT = 8
BIN_MS = 10
BINS = 27

PLAYING, BOSS_DOWN, OUT_OF_LIVES, SONG_OVER = range(4)


class PlayerState(Struct, frozen=True, rename="camel"):
    """One seat's progress through the chart, which is called its run."""

    note: int = 0
    """The first note that is not judged yet."""
    ahead: tuple[int, ...] = ()
    """The indexes of later notes that have been judged already."""
    attack: int = 0
    """The first attack that is not judged yet."""
    lives: int = LIVES
    combo: int = 0
    best_combo: int = 0
    score: int = 0
    damage: int = 0
    grades: tuple[int, ...] = (0, 0, 0)
    misses: int = 0
    parries: int = 0
    histogram: tuple[int, ...] = (0,) * BINS
    rush_until: int = 0
    doubler_until: int = 0
    shield_until: int = 0
    used: tuple[int, ...] = ()
    """The items that have been used."""
    fate: int = PLAYING
    """How the run ended, or `PLAYING`."""
    end_ms: int = 0
    holding: tuple[tuple[int, int], ...] = ()
    """Each key that is being held, and until when."""
    held: int = 0
    dropped: int = 0


class State(Struct, frozen=True, rename="camel"):
    chart: Chart
    notes: tuple[Note, ...]
    perfect: int
    """The damage of a perfect play."""
    health: int
    runs: tuple[PlayerState, ...]
    window_percent: int = 100


Step = tuple[PlayerState, list[tuple[str, int]]]
"""A run's new state, and the events that led to it as (kind, value)."""


def start(setup: Setup, seed: int) -> State:
    chart = msgspec.convert(setup.material, Chart)
    notes = chart.notes or assign_lanes(chart.moments, seed, chart.holds)
    if any(index >= len(notes) for index, _ in chart.holds):
        raise ValueError("a hold has no note")
    times = sorted([note.ms for note in notes] + [notes[n].ms + ms for n, ms in chart.holds])
    perfect = sum(damage_of(chart, ms, 3, combo) for combo, ms in enumerate(times))
    health = perfect * chart.health_percent // 100
    runs = (PlayerState(lives=chart.lives),) * len(setup.delays_ms)
    window_percent = setup.options.get("window_percent", 100)
    return State(replace(chart, moments=(), notes=()), notes, perfect, health, runs, window_percent)


def advance(
    state: State, inputs: Sequence[Input], frontiers: Sequence[int]
) -> tuple[State, list[Decision]]:
    runs, decisions = [], []
    for seat, run in enumerate(state.runs):
        presses = [(move.time, move.value) for move in inputs if move.seat == seat]
        for time, key in (*presses, (frontiers[seat], None)):
            while run.fate == PLAYING and (due := deadline(state, run)) <= time:
                run, happened = expire(state, run, due)
                decisions += [Decision(kind, seat, due, value) for kind, value in happened]
            if run.fate == PLAYING and key is not None:
                run, happened = press(state, run, time, key)
                decisions += [Decision(kind, seat, time, value) for kind, value in happened]
        runs.append(run)
    return replace(state, runs=tuple(runs)), decisions


def next_wake(state: State, seat: int) -> int | None:
    run = state.runs[seat]
    return deadline(state, run) if run.fate == PLAYING else None


def view(state: State) -> State:
    return state


def figures(state: State) -> tuple[dict[str, int], ...]:
    return tuple(
        {
            "score": run.score,
            "damage": run.damage,
            "accuracy": accuracy(run),
            "best_combo": run.best_combo,
            **{name: count for (name, _, _), count in zip(GRADES, run.grades, strict=True)},
            "misses": run.misses,
            "parries": run.parries,
            "items_used": len(run.used),
            "fate": run.fate,
            "end_ms": run.end_ms,
            **{f"bin_{index}": count for index, count in enumerate(run.histogram)},
            **({"held": run.held, "dropped": run.dropped} if state.chart.holds else {}),
        }
        for run in state.runs
    )


def ranks(state: State) -> tuple[int, ...] | None:
    runs = state.runs
    if any(run.fate == PLAYING for run in runs):
        return None
    if len(runs) > 1:
        return tuple(1 + sum(rival.damage > run.damage for rival in runs) for run in runs)
    return (1 if runs[0].fate == (BOSS_DOWN if state.health else SONG_OVER) else 2,)


def accuracy(run: PlayerState) -> int:
    """The share of the judged notes' full worth, in tenths of a percent. Holds' ends count."""
    earned = sum(count * worth for count, (_, _, worth) in zip(run.grades, GRADES, strict=True))
    judged = sum(run.grades) + run.misses + run.held + run.dropped
    return 1000 * (earned + 3 * run.held) // (3 * max(1, judged))


def deadline(state: State, run: PlayerState) -> int:
    """When the next note or attack is out of reach, a hold is complete, or the song ends."""
    due = min([state.chart.length_ms, *(until for _, until in run.holding)])
    if run.note < len(state.notes):
        due = min(due, state.notes[run.note].ms + reach(state) + 1)
    if run.attack < len(state.chart.attacks):
        due = min(due, state.chart.attacks[run.attack][0] + reach(state) + 1)
    return due


def expire(state: State, run: PlayerState, time: int) -> Step:
    """Apply the deadline at `time`: end the song or a hold, miss a note, or let an attack in."""
    if time == state.chart.length_ms:
        return finish((run, []), SONG_OVER, time)
    for key, until in run.holding:
        if until <= time:
            return release(state, run, time, key)
    if run.note < len(state.notes) and state.notes[run.note].ms + reach(state) < time:
        return miss(state, run, time)
    until = state.chart.attacks[run.attack][1]
    return replace(run, attack=run.attack + 1, rush_until=until), [("rush", run.attack)]


def miss(state: State, run: PlayerState, time: int) -> Step:
    index = run.note
    is_safe = state.chart.no_fail or state.notes[index].ms < run.shield_until
    lives = run.lives if is_safe else run.lives - 1
    run = replace(mark_judged(run, index), lives=lives, combo=0, misses=run.misses + 1)
    step = (run, [("miss", index)])
    return step if lives else finish(step, OUT_OF_LIVES, time)


def press(state: State, run: PlayerState, time: int, key: int) -> Step:
    if key >= RELEASE:
        return release(state, run, time, key - RELEASE)
    if DEFEND < key <= STRIKE:
        return use_item(state, run, time, key)
    if key != DEFEND and key not in LANE_KEYS[: state.chart.lanes]:
        return run, []
    run, before = release(state, run, time, key)  # A key that is pressed again has been let go.
    run, after = strike(state, run, time, key) if run.fate == PLAYING else (run, [])
    return run, before + after


def strike(state: State, run: PlayerState, time: int, key: int) -> Step:
    attacks, latest = state.chart.attacks, time + reach(state)
    if key == DEFEND and run.attack < len(attacks) and attacks[run.attack][0] <= latest:
        holding = start_holding(
            run, key, time, attacks[run.attack][0], state.chart.guards, run.attack
        )
        parried = replace(run, attack=run.attack + 1, parries=run.parries + 1, holding=holding)
        return parried, [("parry", run.attack)]
    near = takewhile(lambda n: state.notes[n].ms <= latest, range(run.note, len(state.notes)))
    in_reach = [n for n in near if LANE_KEYS[state.notes[n].lane] == key and n not in run.ahead]
    if not in_reach:
        return replace(run, combo=0), [("stray", key)]
    # Wider timing never takes a press from the note that it would have hit anyway.
    usual = [n for n in in_reach if abs(time - state.notes[n].ms) <= REACH_MS]
    return hit(state, run, time, (usual or in_reach)[0])


def hit(state: State, run: PlayerState, time: int, index: int) -> Step:
    ms, lane = state.notes[index]
    grade = next(n for n in range(len(GRADES)) if abs(time - ms) <= window_of(state, n))
    column = (time - ms + reach(state)) * 100 // (state.window_percent * BIN_MS)
    name, _, worth = GRADES[grade]
    run = replace(
        mark_judged(run, index),
        grades=increment(run.grades, grade),
        histogram=increment(run.histogram, min(BINS - 1, column)),
        holding=start_holding(run, LANE_KEYS[lane], time, ms, state.chart.holds, index),
    )
    return reward(state, (run, [(name, index)]), time, ms, worth)


def start_holding(
    run: PlayerState, key: int, time: int, ms: int, lengths: Sequence[tuple[int, int]], index: int
) -> tuple[tuple[int, int], ...]:
    """The run's held keys, with this one if `lengths` has its note or attack."""
    at = bisect_left(lengths, (index,))
    if at == len(lengths) or lengths[at][0] != index:
        return run.holding
    return (*run.holding, (key, max(time + 1, ms + lengths[at][1])))


def release(state: State, run: PlayerState, time: int, key: int) -> Step:
    """A hold is complete if it is kept to within reach of its end. It is then worth a Great."""
    until = dict(run.holding).get(key)
    if until is None:
        return run, []
    run = replace(run, holding=tuple(hold for hold in run.holding if hold[0] != key))
    is_complete = time >= until - reach(state)
    if key == DEFEND and is_complete:
        return run, [("guarded", run.attack - 1)]
    if key == DEFEND:
        rush_until = state.chart.attacks[run.attack - 1][1]
        return replace(run, rush_until=rush_until), [("rush", run.attack - 1)]
    if not is_complete:
        return replace(run, combo=0, dropped=run.dropped + 1), [("drop", key)]
    return reward(state, (replace(run, held=run.held + 1), [("held", key)]), time, until, 3)


def reward(state: State, step: Step, time: int, ms: int, worth: int) -> Step:
    run, boost = step[0], 2 if time < step[0].doubler_until else 1
    damage = boost * damage_of(state.chart, ms, worth, run.combo)
    run = replace(
        run,
        score=run.score + boost * worth * max(1, run.combo),
        combo=run.combo + 1,
        best_combo=max(run.best_combo, run.combo + 1),
    )
    return deal_damage(state, (run, step[1]), damage, time)


def use_item(state: State, run: PlayerState, time: int, item: int) -> Step:
    if item - DOUBLER >= state.chart.items or item in run.used:
        return run, []
    run, happened = replace(run, used=(*run.used, item)), [("item", item)]
    if item == DOUBLER:
        return replace(run, doubler_until=time + DOUBLER_MS), happened
    if item == SHIELD:
        return replace(run, shield_until=time + SHIELD_MS), happened
    return deal_damage(state, (run, happened), state.health * STRIKE_PERCENT // 100, time)


def deal_damage(state: State, step: Step, damage: int, time: int) -> Step:
    run = replace(step[0], damage=step[0].damage + damage)
    step = (run, [*step[1], ("damage", damage)])
    return finish(step, BOSS_DOWN, time) if 0 < state.health <= run.damage else step


def finish(step: Step, fate: int, time: int) -> Step:
    return replace(step[0], fate=fate, end_ms=time), [*step[1], ("end", fate)]


def window_of(state: State, grade: int) -> int:
    return GRADES[grade][1] * state.window_percent // 100


def reach(state: State) -> int:
    """How far from a note, in ms, a press can still hit it."""
    return REACH_MS * state.window_percent // 100


def damage_of(chart: Chart, ms: int, worth: int, combo: int) -> int:
    return worth * min(max(1, combo), DAMAGE_COMBO_CAP) * (2 if in_danger(chart, ms) else 1)


def in_danger(chart: Chart, ms: int) -> bool:
    return any(first <= ms < until for first, until in chart.dangers)


def mark_judged(run: PlayerState, index: int) -> PlayerState:
    note, judged = run.note, (*run.ahead, index)
    while note in judged:
        note += 1
    return replace(run, note=note, ahead=tuple(other for other in judged if other > note))


def increment(counts: tuple[int, ...], index: int) -> tuple[int, ...]:
    return (*counts[:index], counts[index] + 1, *counts[index + 1 :])
