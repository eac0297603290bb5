import json

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fliperama.contracts.catalogue import find_game
from fliperama.contracts.charts import MAX_SONG_MS, ChartSet, Note, NoteChart
from fliperama.contracts.game import Input
from fliperama.contracts.material import MaterialRef
from fliperama.games.smasher import rules
from fliperama.services.matches.ai_matches import play_bots
from fliperama.services.songs import chart_sets
from fliperama.services.songs.importers.limits import EARLIEST_NOTE_MS

SMASHER = find_game("smasher")
DETAILS = {"index": 0, "level": 1, "audio": "", "offset_ms": 0}
REF = MaterialRef(1000, 1, "Title", "", "Medium", "", "", DETAILS)
BEATS = range(0, 200_000, 500)


def furnish(mode, options, chart):
    blob = msgspec.json.encode(ChartSet((chart,), tuple(BEATS)))
    return SMASHER.furnish_from(mode, options, REF, blob)


def test_the_boss_attacks_only_in_the_author_s_rests_and_the_busiest_part_is_dangerous():
    times = {*range(0, 60_000, 250), *range(24_000, 30_000, 125)} - {39_750, 40_000, 40_250}
    chart = NoteChart("", tuple(Note(ms, 1) for ms in sorted(times)))
    staged = chart_sets.with_boss_fight(chart, BEATS)
    assert (staged.notes, staged.attacks) == (chart.notes, ((40_000, 48_000),))
    assert staged.dangers == ((24_000, 30_000),)
    assert chart_sets.imported_summary(chart).level == 2


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    notes=st.sets(
        st.builds(
            Note,
            st.integers(0, 2_000) | st.integers(EARLIEST_NOTE_MS, MAX_SONG_MS),
            st.integers(0, 2),
        ),
        min_size=1,
        max_size=60,
    ),
    rate=st.sampled_from([50, 80, 100]),
)
def test_any_chart_can_be_played_without_a_miss_and_keeps_its_place_in_the_audio(notes, rate):
    chart = chart_sets.with_boss_fight(NoteChart("", tuple(sorted(notes))), BEATS)
    material = furnish("practice", {"rate": rate}, chart)
    state = rules.start(SMASHER.set_up("practice", {}, (0,), material), seed=1)
    for (played_ms, lane), (ms, given_lane) in zip(state.notes, chart.notes, strict=True):
        assert abs(state.chart.show.from_ms + played_ms * rate / 100 - ms) < 1
        assert (lane, played_ms >= 2_500) == (given_lane, True)
    presses = [Input(0, ms, lane) for ms, lane in state.notes]
    state, _ = rules.advance(state, presses, [state.chart.length_ms])
    assert (state.runs[0].grades, rules.ranks(state)) == ((len(notes), 0, 0), (1,))


@pytest.mark.node
def test_python_and_javascript_agree_on_a_library_chart(node):
    notes = tuple(sorted({(ms * ms % 9_000, ms % 3) for ms in range(200)}))
    chart = NoteChart("", notes, "", ((4_000, 6_000),), ((1_000, 2_000),))
    material = furnish("duel", {}, chart)
    replay = play_bots(SMASHER, SMASHER.set_up("duel", {}, (0, 0), material), 7, ["easy", "hard"])
    state, _ = rules.advance(rules.start(replay.setup, 7), replay.inputs, replay.frontiers)
    match = {"setup": replay.setup, "seed": 7, "steps": [(replay.inputs, replay.frontiers)]}
    asked = {"rules": (SMASHER.folder / "static" / "rules.js").as_uri(), "matches": [match]}
    ((step,),) = node("games/twin.js", msgspec.to_builtins(asked))
    assert step[0] == json.loads(msgspec.json.encode(state))
    assert state.notes == tuple((ms + 2_500, lane) for ms, lane in notes)
