"""Counts each lane's timing, and turns the counts into advice."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from math import sqrt

from fliperama.contracts.analysis import (
    MIN_TRIES,
    MIN_Z,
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
from fliperama.contracts.game import Decision, Input, translatable
from fliperama.contracts.material import MaterialRef
from fliperama.games.smasher import bests, boards, rules
from fliperama.games.smasher.lanes import LANES

TIMELINE_POINTS = 48
NOTICEABLE_MS = 15
LANE_LABELS = (translatable("Left lane"), translatable("Middle lane"), translatable("Right lane"))
PARTS = {
    "great": translatable("Great"),
    "early": translatable("Early"),
    "late": translatable("Late"),
    "missed": translatable("Missed"),
}
HITS = ("great", "early", "late")
WEAK_LANES = (
    translatable("You miss %(these)s%% of the left lane, against %(those)s%% of the others."),
    translatable("You miss %(these)s%% of the middle lane, against %(those)s%% of the others."),
    translatable("You miss %(these)s%% of the right lane, against %(those)s%% of the others."),
)
EARLY = translatable("You press %(ms)s ms early on average. Calibrate, or wait for the beat.")
LATE = translatable("You press %(ms)s ms late on average. Calibrate, or read further ahead.")
UNPARRIED = translatable("You let %(these)s%% of the boss's attacks through. Practise defending.")
STRAYS = translatable("%(these)s%% of your presses hit no note, and each one breaks your combo.")


def study(state: rules.State, inputs: Sequence[Input], frontiers: Sequence[int]) -> Study:
    tallies: list[Counter[str]] = [Counter() for _ in frontiers]
    timeline, since = [Moment(0, (0,) * len(frontiers))], -1
    for until in sorted(
        {max(frontiers) * (n + 1) // TIMELINE_POINTS for n in range(TIMELINE_POINTS)}
    ):
        presses = [move for move in inputs if since < move.time <= until]
        state, decisions = rules.advance(state, presses, [min(until, last) for last in frontiers])
        for decision in decisions:
            tallies[decision.seat].update(_counts(state, decision))
        scores = tuple(run.damage if len(frontiers) > 1 else run.score for run in state.runs)
        timeline.append(Moment(until, scores))
        since = until
    return Study(tuple(timeline), tuple(map(dict, tallies)))


def _counts(state: rules.State, decision: Decision) -> Tally:
    if decision.kind in ("parry", "rush", "stray"):
        return {decision.kind: 1}
    if decision.kind not in ("great", "good", "ok", "miss"):
        return {}
    note = state.notes[decision.value]
    # Of four lanes, the two inner ones count as the middle.
    ms, lane = note.ms, note.lane - (state.chart.lanes > len(LANES) and note.lane > 1)
    if decision.kind == "miss":
        return {f"missed.{lane}": 1}
    error_ms = decision.time - ms
    part = "great" if decision.kind == "great" else "early" if error_ms < 0 else "late"
    return {f"{part}.{lane}": 1, f"error_ms.{lane}": error_ms, "squared_error": error_ms**2}


def _keys(parts: Sequence[str], lanes: Sequence[int] = LANES) -> tuple[str, ...]:
    return tuple(f"{part}.{lane}" for part in parts for lane in lanes)


def _hit(measure_id: str, label: str, lanes: Sequence[int], is_charted: bool = False) -> Measure:
    return Measure(measure_id, label, _keys(HITS, lanes), _keys(["missed"], lanes), is_charted)


NOTES = _hit("notes_hit", translatable("Notes hit"), LANES, is_charted=True)
GREATS = Measure(
    "greats",
    translatable("Hits that were Great"),
    _keys(HITS[:1]),
    _keys(HITS[1:]),
    is_charted=True,
)
BY_LANE = (
    _hit("left_lane", translatable("Left lane's notes hit"), [0]),
    _hit("middle_lane", translatable("Middle lane's notes hit"), [1]),
    _hit("right_lane", translatable("Right lane's notes hit"), [2]),
)
PARRIES = Measure("parries", translatable("Attacks parried"), ("parry",), ("rush",))
AIM = Measure("aim", translatable("Presses on a note"), (*_keys(HITS), "parry"), ("stray",))


class SmasherAnalyst(Analyst):
    measures = (NOTES, GREATS, *BY_LANE, PARRIES, AIM)
    boards = boards.built_in_boards()

    def boards_of(self, material: MaterialRef) -> tuple[Board, ...]:
        return boards.boards_of(material)

    def find_board(self, board_id: str, material: MaterialRef | None) -> Board | None:
        return boards.find_board(board_id, material)

    def board_id_for(
        self, mode: str, options: Mapping[str, int], material: MaterialRef | None
    ) -> str | None:
        return boards.board_id_for(mode, options, material)

    def breakdowns(self, tally: Tally) -> list[Breakdown]:
        def row(lane: int) -> list[int | None]:
            hits = BY_LANE[lane].of(tally).part
            mean_ms = round(tally[f"error_ms.{lane}"] / hits) if hits else None
            return [*(tally.get(f"{part}.{lane}", 0) for part in PARTS), mean_ms]

        rows = {label: row(lane) for lane, label in enumerate(LANE_LABELS)}
        extras = {"mean_late_ms": translatable("Mean ms late")}
        title, heading = translatable("Timing by lane"), translatable("Lane")
        return [Breakdown("lanes", title, heading, PARTS, rows, extras)]

    def advice(self, tally: Tally) -> list[Tip]:
        return [*_weak_lanes(tally), *_timing_bias(tally), *_frequent_mistakes(tally)]

    def marks(self, play: Play) -> dict[str, int]:
        return bests.marks_of(play)


def _weak_lanes(tally: Tally) -> Iterator[Tip]:
    for lane in LANES:
        this, others = (
            BY_LANE[lane].of(tally),
            _hit("", "", [n for n in LANES if n != lane]).of(tally),
        )
        if others.exceeds(this) and this.failed > others.failed:
            yield Tip(WEAK_LANES[lane], {"these": this.failed, "those": others.failed})


def _timing_bias(tally: Tally) -> Iterator[Tip]:
    hits = NOTES.of(tally).part
    if hits >= MIN_TRIES:
        mean_ms = sum(tally.get(key, 0) for key in _keys(["error_ms"])) / hits
        margin_ms = MIN_Z * sqrt(max(0, tally["squared_error"] / hits - mean_ms**2) / hits)
        if abs(mean_ms) >= max(NOTICEABLE_MS, margin_ms):
            yield Tip(EARLY if mean_ms < 0 else LATE, {"ms": round(abs(mean_ms))})


def _frequent_mistakes(tally: Tally) -> Iterator[Tip]:
    for measure, max_percent, text in ((PARRIES, 30, UNPARRIED), (AIM, 10, STRAYS)):
        share = measure.of(tally)
        if share.is_enough and share.failed > max_percent:
            yield Tip(text, {"these": share.failed})
