"""Each boss's own attack, which it makes from its second phase on, and longer in its third.

None changes a note or any damage, and failing one only speeds the notes up. So a fight has the same
best time with or without them, and they share its leaderboard.
"""

from collections import Counter
from itertools import cycle

from msgspec.structs import replace

from fliperama.games.smasher.chart import MAX_SPANS, Chart

VOLLEY, GAZE, FEINT, ECLIPSE, CRAWL = "volley", "gaze", "feint", "eclipse", "crawl"
TRICKS = ((VOLLEY,), (GAZE,), (FEINT,), (ECLIPSE,), (CRAWL,), (FEINT, ECLIPSE, VOLLEY, GAZE, CRAWL))
"""By boss. Spikes in a row, Defence held, false spikes, notes that fade, and notes that bunch."""
PHASES = 3
PHASE_LEAD_MS = 7_000
MIN_STEP_MS = 420
"""Spikes are this far apart at least, so that one press cannot be meant for two."""
CLEARANCE_MS = 200
"""Two thumbs are needed this near a double or a hold, so none is free for Defence."""


def with_tactics(chart: Chart) -> Chart:
    step_ms = chart.show.beat_us // 1000
    step_ms *= -(-MIN_STEP_MS // max(1, step_ms))
    busy = _two_handed_spans(chart)

    def is_free(from_ms: int, until_ms: int) -> bool:
        return not any(a - CLEARANCE_MS < until_ms and from_ms < b + CLEARANCE_MS for a, b in busy)

    attacks, guards = dict(chart.attacks), dict[int, int]()
    tricks, feints_ms = list[tuple[int, int, str]](), list[int]()
    later = chart.attacks[1 : MAX_SPANS // 4]
    for number, ((ms, until), trick) in enumerate(zip(later, cycle(TRICKS[chart.show.boss])), 2):
        steps = min(number, PHASES)
        before = [ms - n * step_ms for n in range(1, steps + 1)]
        if trick == VOLLEY and (extras := [at for at in before if is_free(at, at)]):
            attacks |= dict.fromkeys(extras, until)
            tricks.append((extras[-1], ms, trick))
        elif trick == GAZE:
            # It is held from an earlier beat up to the attack, or else from the attack on.
            spans = [(at, ms) for at in reversed(before)] + [(ms, ms + step_ms)]
            if span := next((span for span in spans if is_free(*span)), None):
                attacks[span[0]], guards[span[0]] = attacks.pop(ms), span[1] - span[0]
                tricks.append((*span, trick))
        elif trick == FEINT:
            feints_ms += sorted(before[: steps - 1])
            tricks.append((before[steps - 2], ms, trick))
        elif trick in (ECLIPSE, CRAWL):
            tricks.append((ms - 2 * steps * step_ms, ms, trick))
    times = sorted(attacks)
    show = replace(
        chart.show,
        phases_ms=tuple(ms - PHASE_LEAD_MS for ms, _ in later[: PHASES - 1]),
        tricks=tuple(tricks),
        feints_ms=tuple(feints_ms),
    )
    return replace(
        chart,
        attacks=tuple((ms, attacks[ms]) for ms in times),
        guards=tuple((times.index(ms), guards[ms]) for ms in sorted(guards)),
        show=show,
    )


def _two_handed_spans(chart: Chart) -> list[tuple[int, int]]:
    times = [note.ms for note in chart.notes] or [ms for ms, n in chart.moments for _ in range(n)]
    doubles = [(ms, ms) for ms, notes in Counter(times).items() if notes > 1]
    return doubles + [(times[index], times[index] + length_ms) for index, length_ms in chart.holds]
