"""Puts low sounds on the left and high ones on the right, as far as fingers allow."""

from fliperama.contracts.charts import LANES, Note

RECOVERY_MS = 280
NEIGHBOURS = 8
ALIKE = 0.5
"""Pitches closer than this, in deviations of the song's, blur together."""
WEARINESS = 0.45
"""What a lane loses, in lanes of distance, for each of the last notes that it took."""


def assign(times: list[int], pitches: list[float], doubles: set[int]) -> tuple[Note, ...]:
    notes: list[Note] = []
    for at, ms in enumerate(times):
        around = pitches[max(at - NEIGHBOURS, 0) : at + NEIGHBOURS + 1]
        lower = sum(min(max(0.5 + (pitches[at] - pitch) / ALIKE, 0), 1) for pitch in around)
        aim = LANES * lower / len(around) - 0.5
        chosen = preferred(aim, ms, notes[-4:])[: 1 + (ms in doubles)]
        notes += [(ms, lane) for lane in sorted(chosen)]
    return tuple(notes)


def preferred(aim: float, ms: int, recent: list[Note]) -> list[int]:
    """The lanes that are free, the best first."""
    busy = {lane for then, lane in recent if ms - then < RECOVERY_MS}
    used = [lane for _, lane in recent]

    def cost(lane: int) -> float:
        is_worn_out = used[-3:] == [lane] * 3
        return abs(lane - aim) + WEARINESS * used[-2:].count(lane) + LANES * is_worn_out

    return sorted((lane for lane in range(LANES) if lane not in busy), key=cost)
