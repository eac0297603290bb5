from fractions import Fraction
from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from fliperama.services.songs.importers.lane_folding import column_spot, fold
from tests.services.songs.importers.samples import read, sm, ssc, times

seeded = settings(derandomize=True, deadline=None, max_examples=60)
QUARTERS = 32
EVERY_QUARTER = ",".join(["1000\n" * 16] * 2)


def changes(*values):
    """By quarter of a beat, after the first note."""
    return st.dictionaries(st.integers(1, QUARTERS), st.sampled_from(values), max_size=4)


def tag(name, values):
    return f"#{name}:{','.join(f'{at / 4}={value}' for at, value in values.items())};"


def walk(bpms, stops, delays, warps):
    """The slow way: a quarter of a beat at a time, in exact fractions."""
    now = furthest = Fraction(0)
    bpm = None
    for at in range(QUARTERS):
        bpm = bpms.get(at, bpm)
        is_warped = any(start <= at < start + beats * 4 for start, beats in warps.items())
        now += Fraction(delays.get(at, 0))
        pressed = furthest = max(furthest, now)
        now += Fraction(stops.get(at, 0))
        runs_on = now == furthest and bpm > 0 and not is_warped
        if runs_on or now > furthest or at in delays:
            yield round(pressed * 1000)
        furthest = max(furthest, now)
        now += 0 if is_warped else Fraction(15, bpm)


@seeded
@given(changes(60, 150, 250), changes(0.125, 1), changes(0.25, 0.5), changes(0.25, 1, 2.5))
def test_tempos_stops_delays_and_warps_agree_with_a_slow_walk(bpms, stops, delays, warps):
    bpms = bpms | {0: 120}
    tags = tag("BPMS", bpms) + tag("STOPS", stops) + tag("DELAYS", delays) + tag("WARPS", warps)
    assert times(ssc(tags, notes=EVERY_QUARTER)) == sorted(set(walk(bpms, stops, delays, warps)))


@seeded
@given(changes(60, 120, -60, -120), changes(0.25, 1, -0.25, -0.5))
def test_negative_tempos_and_stops_agree_with_a_slow_walk(bpms, stops):
    bpms = bpms | {0: 120}
    chart = sm(tag("BPMS", bpms) + tag("STOPS", stops), EVERY_QUARTER)
    assert times(chart) == sorted(set(walk(bpms, stops, {}, {})))


def folded(rows, columns):
    notes = fold({ms: {column_spot(c, columns) for c in row} for ms, row in enumerate(rows)})
    assert list(notes) == sorted(set(notes))
    return [{lane for at, lane in notes if at == ms} for ms in range(len(rows))]


@seeded
@given(st.data(), st.integers(1, 18))
def test_folding_keeps_every_moment_and_makes_or_loses_no_jack(data, columns):
    row = st.sets(st.integers(0, columns - 1), min_size=1, max_size=4)
    rows = data.draw(st.lists(row, min_size=1, max_size=20))
    lanes = folded(rows, columns)
    assert [len(row) for row in lanes] == [min(len(row), 2) for row in rows]
    for (a, b), (x, y) in zip(pairwise(rows), pairwise(lanes), strict=True):
        if len(a) + len(b) <= 3:
            assert bool(a & b) == bool(x & y)


@seeded
@given(st.lists(st.sets(st.integers(0, 2), min_size=1, max_size=2), min_size=1, max_size=20))
def test_three_panels_stay_as_they_are(rows):
    notes = ",".join("".join(str(int(lane in row)) for lane in range(3)) for row in rows)
    assert list(read(sm(notes=notes, mode="dance-threepanel")).charts[0].notes) == [
        (index * 2000, lane) for index, row in enumerate(rows) for lane in sorted(row)
    ]
