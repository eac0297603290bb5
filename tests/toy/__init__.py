"""Tap: a toy with one timeline a seat, in milliseconds. Press within 100 ms of each beat."""

from pathlib import Path
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from fliperama.contracts.game import Decision, Figure, Game, Input, Mode, Option, Timing

WINDOW_MS = 100


class Lane(Struct, frozen=True):
    beat: int
    hits: int
    presses: tuple[int, ...]


class State(Struct, frozen=True):
    beats: tuple[int, ...]
    lanes: tuple[Lane, ...]


class Rules:
    def start(self, setup, seed):
        beats = tuple(400 * n + 300 + seed % (n + 90) for n in range(setup.options["beats"]))
        return State(beats, (Lane(0, 0, ()),) * len(setup.delays_ms))

    def advance(self, state, inputs, frontiers):
        lanes, decisions = [], []
        for seat, lane in enumerate(state.lanes):
            presses = lane.presses + tuple(move.time for move in inputs if move.seat == seat)
            beat, hits = lane.beat, lane.hits
            while beat < len(state.beats) and state.beats[beat] + WINDOW_MS <= frontiers[seat]:
                time = state.beats[beat]
                hit = any(time - WINDOW_MS <= press < time + WINDOW_MS for press in presses)
                decisions.append(Decision("hit" if hit else "miss", seat, time, beat))
                beat, hits = beat + 1, hits + hit
            lanes.append(Lane(beat, hits, presses))
        return replace(state, lanes=tuple(lanes)), decisions

    def next_wake(self, state, seat):
        beat = state.lanes[seat].beat
        return state.beats[beat] + WINDOW_MS if beat < len(state.beats) else None

    def view(self, state):
        return state

    def figures(self, state):
        return tuple({"hits": lane.hits} for lane in state.lanes)

    def ranks(self, state):
        if any(lane.beat < len(state.beats) for lane in state.lanes):
            return None
        return tuple(1 + sum(o.hits > lane.hits for o in state.lanes) for lane in state.lanes)


def bot(state, seat, level):
    spread = {"sloppy": 190, "sharp": 110}[level]
    beats = state.beats[state.lanes[seat].beat :]
    return [Input(seat, t + Random(t + seat).randint(-spread, spread), 0) for t in beats]


OPTIONS = (Option("beats", "Beats", {3: "3", 12: "12"}, 12),)
TOY = Game(
    id="tap",
    title="Tap",
    tagline="",
    folder=Path(__file__).parent,
    rules_version=1,
    rules=Rules(),
    state_type=State,
    timing=Timing(units_per_second=1000, allowance_ms=10_000, shared=False),
    input_values=range(1),
    milestones=frozenset({"miss"}),
    modes=(
        Mode("duel", "Duel", ("A", "B"), (0, 1), OPTIONS, "hits"),
        Mode("trio", "Trio", ("A", "B", "C"), (0, 1, 2), OPTIONS, "hits"),
    ),
    figures=(Figure("hits", "Hits"),),
    bot=bot,
    bot_levels={"sloppy": "Sloppy", "sharp": "Sharp"},
)
