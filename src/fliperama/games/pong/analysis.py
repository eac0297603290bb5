"""Counts where each Pong ball was returned or missed, and turns the counts into advice."""

from collections import Counter
from collections.abc import Mapping, Sequence

from fliperama.contracts.analysis import (
    Analyst,
    Board,
    Breakdown,
    Measure,
    Moment,
    Study,
    Tally,
    Tip,
)
from fliperama.contracts.career import Play
from fliperama.contracts.game import Input, translatable
from fliperama.contracts.material import MaterialRef
from fliperama.games.pong import motion, rules
from fliperama.games.pong.modes import RALLY

BANDS = (
    translatable("Top corner"),
    translatable("High"),
    translatable("Above the middle"),
    translatable("Below the middle"),
    translatable("Low"),
    translatable("Bottom corner"),
)
PACES = {
    "serve": translatable("Serves"),
    "steady": translatable("Under 60 km/h"),
    "fast": translatable("60 km/h and over"),
}
FAST_SPEED = 1_389
"""60 km/h, in court units per tick."""
OUTCOMES = {"returned": translatable("Returns"), "missed": translatable("Misses")}


def study(state: rules.State, inputs: Sequence[Input], frontiers: Sequence[int]) -> Study:
    state, _ = rules.advance(state, inputs, [0] * len(frontiers))
    tallies: list[Counter[str]] = [Counter() for _ in frontiers]
    timeline = [Moment(0, _scores(state))]
    while _has_next_crossing(state, frontiers):
        seat, pace = rules.defender(state), _pace(state)
        state, decision = rules.cross(state)
        if decision.kind == "save":  # To leave a ball to a wall may be good play.
            continue
        outcome = "returned" if decision.kind == "return" else "missed"
        band = decision.value * len(BANDS) // motion.HEIGHT
        tallies[seat].update((f"{outcome}.{band}", f"{outcome}.{pace}"))
        if (scores := _scores(state)) != timeline[-1].scores:
            timeline.append(Moment(decision.time * 1000 // motion.TICKS_PER_SECOND, scores))
    for seat, tally in enumerate(tallies if len(tallies) > 1 else ()):
        tally.update(won=state.tallies[seat].points, lost=state.tallies[1 - seat % 2].points)
    return Study(tuple(timeline), tuple(map(dict, tallies)))


def _scores(state: rules.State) -> tuple[int, ...]:
    is_alone = len(state.tallies) == 1
    return tuple(tally.returns if is_alone else tally.points for tally in state.tallies[:2])


def _has_next_crossing(state: rules.State, frontiers: Sequence[int]) -> bool:
    is_reached = motion.crossing_tick(state.ball) <= frontiers[rules.defender(state)]
    return is_reached and rules.ranks(state) is None


def _pace(state: rules.State) -> str:
    if state.rally == 0:
        return "serve"
    speed = state.arcade.flight.speed if state.arcade else state.ball.speed
    return "fast" if speed >= FAST_SPEED else "steady"


def _returned(measure_id: str, label: str, *kinds: object, is_charted: bool = False) -> Measure:
    returned, missed = (tuple(f"{outcome}.{kind}" for kind in kinds) for outcome in OUTCOMES)
    return Measure(measure_id, label, returned, missed, is_charted)


ALL = _returned("returned", translatable("Balls returned"), *PACES, is_charted=True)
POINTS = Measure("points_won", translatable("Points won"), ("won",), ("lost",), is_charted=True)
HIGH = _returned("high", translatable("High balls returned"), 0, 1)
MIDDLE = _returned("middle", translatable("Middle balls returned"), 2, 3)
LOW = _returned("low", translatable("Low balls returned"), 4, 5)
SERVES = _returned("serves", translatable("Serves returned"), "serve")
FAST_BALLS = _returned("fast", translatable("Fast balls returned"), "fast")

# Each entry has a kind of ball, the kind to compare it with, and the tip if the first goes worse.
WEAKNESSES = (
    (
        LOW,
        HIGH,
        translatable(
            "You miss %(these)s%% of low balls, against %(those)s%% of high ones. Wait lower."
        ),
    ),
    (
        HIGH,
        LOW,
        translatable(
            "You miss %(these)s%% of high balls, against %(those)s%% of low ones. Wait higher."
        ),
    ),
    (
        _returned("corners", "", 0, 5),
        MIDDLE,
        translatable(
            "You miss %(these)s%% in the corners, against %(those)s%% in the middle. Move sooner."
        ),
    ),
    (
        FAST_BALLS,
        _returned("steady", "", "steady"),
        translatable(
            "You miss %(these)s%% of fast balls, against %(those)s%% of slow ones. Train on Fast."
        ),
    ),
    (
        SERVES,
        _returned("rally", "", "steady", "fast"),
        translatable(
            "You miss %(these)s%% of serves, against %(those)s%% in a rally. Read the bounce."
        ),
    ),
)


RALLY_BOARD = Board("rally", RALLY.label, "", "", translatable("Returns"), is_timed=False)


class PongAnalyst(Analyst):
    boards = (RALLY_BOARD,)
    measures = (ALL, POINTS, HIGH, MIDDLE, LOW, SERVES, FAST_BALLS)

    def board_id_for(
        self, mode: str, options: Mapping[str, int], material: MaterialRef | None
    ) -> str | None:
        return RALLY_BOARD.id if mode == RALLY.id else None

    def marks(self, play: Play) -> dict[str, int]:
        is_ranked = play.mode == RALLY.id and play.figures["returns"] > 0
        return {RALLY_BOARD.id: play.figures["returns"]} if is_ranked else {}

    def breakdowns(self, tally: Tally) -> list[Breakdown]:
        def counts(kind: object) -> list[int]:
            return [tally.get(f"{outcome}.{kind}", 0) for outcome in OUTCOMES]

        heights = {label: counts(band) for band, label in enumerate(BANDS)}
        paces = {label: counts(pace) for pace, label in PACES.items()}
        return [
            Breakdown(
                "heights",
                translatable("Along the goal line"),
                translatable("Height"),
                OUTCOMES,
                heights,
                note=translatable(
                    "On an upright phone the court is turned: up is left, and down is right."
                ),
            ),
            Breakdown(
                "paces", translatable("By the ball's pace"), translatable("Ball"), OUTCOMES, paces
            ),
        ]

    def advice(self, tally: Tally) -> list[Tip]:
        return [
            Tip(text, {"these": weak.of(tally).failed, "those": rest.of(tally).failed})
            for weak, rest, text in WEAKNESSES
            if rest.of(tally).exceeds(weak.of(tally))
        ]
