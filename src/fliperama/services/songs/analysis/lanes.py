"""Puts low sounds on the left and high ones on the right, as far as fingers allow."""

from fliperama.contracts.charts import LANES, Note

NEIGHBOURS = 8
SIMILAR_PITCH = 0.5
"""Pitches closer than this many of the song's standard deviations count as alike."""
REPEAT_COST = 0.45
"""A lane costs this much more for each of the last two notes that it took."""


def assign(
    times: list[int], pitches: list[float], doubles: set[int], recovery_ms: int
) -> tuple[Note, ...]:
    """No lane repeats within `recovery_ms`."""
    notes: list[Note] = []
    for at, ms in enumerate(times):
        around = pitches[max(at - NEIGHBOURS, 0) : at + NEIGHBOURS + 1]
        lower = sum(min(max(0.5 + (pitches[at] - pitch) / SIMILAR_PITCH, 0), 1) for pitch in around)
        aim = LANES * lower / len(around) - 0.5
        chosen = preferred(aim, ms, notes[-4:], recovery_ms)[: 1 + (ms in doubles)]
        notes += [Note(ms, lane) for lane in sorted(chosen)]
    return tuple(notes)


def preferred(aim: float, ms: int, recent: list[Note], recovery_ms: int) -> list[int]:
    """The lanes that are free, the best first."""
    busy = {note.lane for note in recent if ms - note.ms < recovery_ms}
    used = [note.lane for note in recent]

    def cost(lane: int) -> float:
        is_overused = used[-3:] == [lane] * 3
        return abs(lane - aim) + REPEAT_COST * used[-2:].count(lane) + LANES * is_overused

    return sorted((lane for lane in range(LANES) if lane not in busy), key=cost)
