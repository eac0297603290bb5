import json
import subprocess
import sys
from collections import Counter

import pytest

from bench.chaos import audit, faults
from bench.chaos.observations import ObservedMatch


@pytest.mark.slow
def test_three_kills_of_the_single_process_lose_nothing():
    command = [sys.executable, "-m", "bench.chaos", "--quick"]
    process = subprocess.run(command, capture_output=True, text=True)
    assert (process.returncode, process.stderr) == (0, "")
    figures = json.loads(process.stdout.splitlines()[-1])
    assert figures["faults"] == 3 <= figures["interruptions"]
    assert [figures[name] for name in ("results_lost", "results_doubled", "matches_lost")] == [
        0
    ] * 3


def test_every_part_meets_every_fault_and_only_one_on_the_path_at_a_time():
    rounds = faults.plan(54, (*faults.ON_PATH, *faults.OFF_PATH), list(faults.KINDS))
    dealt = Counter((fault.part, fault.kind) for together in rounds for fault in together)
    assert list(dealt.values()) == [2] * 27
    assert {sum(fault.part in faults.ON_PATH for fault in together) for together in rounds} == {1}


def figures_of(*, shown=((1, 1),), final=(2, 1), **changes):
    """Audits one match, whose record is sound but for the changes."""
    seen = ObservedMatch("CUP", {"Ana", "Bia"})
    for score in shown:
        seen.show(score, seen.shown)
    if final is not None:
        seen.finals = dict.fromkeys(seen.players, final)
    record = {"copies": 1, "scores": [2, 1], "gone": [], "rated": 1, "bouts": 1} | changes
    match = {"id": "m", "outcome": {"scores": record["scores"], "gone": record["gone"]}}
    bouts = [{"match_ids": ["m"], "scores": [2, 1]}] * record["bouts"]
    series = {"key": "final", "how": record.get("how", "played"), "bouts": bouts}
    stored = audit.StoredRecords(
        {"Ana": [match], "Bia": [match] * record["copies"]},
        {"Ana": 1, "Bia": record["rated"]},
        [{"code": "CUP", "phase": record.get("phase", "finished"), "series": [series]}],
    )
    return {figure for figure, *_ in audit.compare({"m": seen}, stored)}


def test_a_sound_record_passes_the_audit():
    assert figures_of() == set()


@pytest.mark.parametrize(
    ("damage", "figure"),
    [
        ({"copies": 0}, "results_lost"),
        ({"scores": [2, 0]}, "results_lost"),
        ({"rated": 0}, "results_lost"),
        ({"bouts": 0}, "results_lost"),
        ({"copies": 2}, "results_doubled"),
        ({"rated": 2}, "results_doubled"),
        ({"bouts": 2}, "results_doubled"),
        ({"shown": [(1, 1), (1, 0)]}, "matches_lost"),
        ({"shown": [(1, 2)]}, "matches_lost"),
        ({"final": ()}, "matches_lost"),
        ({"final": None}, "matches_lost"),
        ({"gone": [1]}, "matches_lost"),
        ({"how": "no_show"}, "matches_lost"),
        ({"phase": "running"}, "matches_lost"),
    ],
)
def test_the_audit_finds_each_kind_of_damage(damage, figure):
    assert figure in figures_of(**damage)
