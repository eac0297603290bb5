"""Picks a random lane for each note. `static/lanes.js` is its twin."""

from collections.abc import Sequence

from fliperama.contracts.charts import Note

LANES = (0, 1, 2)
SAME_KEY_MS = 280
"""No key is needed twice within this time, so a lane's unassisted windows never overlap."""


def assign_lanes(
    moments: Sequence[tuple[int, int]], seed: int, holds: Sequence[tuple[int, int]] = ()
) -> tuple[Note, ...]:
    """A lane rests from the end of a hold, which `holds` gives by the note's index."""
    lengths_ms = dict(holds)
    notes: list[Note] = []
    last_ms = [-SAME_KEY_MS for _ in LANES]
    random = next_random(seed + 1)
    for ms, count in moments:
        for _ in range(count):
            random = next_random(random)
            choices = free_lanes(ms, last_ms, notes)
            lane = choices[random // 256 % len(choices)]
            last_ms[lane] = ms + lengths_ms.get(len(notes), 0)
            notes.append(Note(ms, lane))
    return tuple(notes)


def free_lanes(ms: int, last_ms: list[int], notes: list[Note]) -> list[int]:
    rested = [lane for lane in LANES if ms - last_ms[lane] >= SAME_KEY_MS]
    if not rested:
        return [last_ms.index(min(last_ms))]
    is_streak = len(notes) > 1 and notes[-1].lane == notes[-2].lane
    varied = [lane for lane in rested if not (is_streak and lane == notes[-1].lane)]
    return varied or rested


def next_random(random: int) -> int:
    """Lehmer's generator. The product stays below 2**53, so JavaScript computes it exactly."""
    return random * 48_271 % 2_147_483_647
