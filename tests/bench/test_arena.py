import json
import subprocess
import sys
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from bench.arena import absences, attendance, audit, figures
from bench.arena.__main__ import FULL, QUICK
from bench.arena.absences import AbsenceKind
from bench.arena.night import Night
from bench.guests.observations import GeneratorLoad, Observations, PageLoad

STOP_S = 80
PEOPLE = ["guest 0", "guest 1", "guest 2", "guest 3"]
# Each match's id, its winner and loser, and the seconds of its count-in and its end.
MATCHES = [
    ("a", 0, 1, 1, 16),
    ("b", 2, 3, 1, 16),
    ("c", 0, 2, 20, 35),
    ("d", 1, 3, 20, 35),
    ("e", 0, 3, 40, 65),
    ("f", 1, 2, 40, 65),
]
# Each entrant's points, wins, losses and night points.
TABLE = [(8, 3, 0, 100), (4, 2, 1, 73), (2, 1, 2, 46), (0, 0, 3, 20)]


def load(visitor, path, *events):
    in_ms = [(kind, subject, 1000 * at_s) for kind, subject, at_s in events]
    return PageLoad(visitor, path, 0, 1000 * STOP_S, events=in_ms)


def frame(who, match_id, verdict, began_s, ended_s):
    events = [("running", "", began_s), ("end", "", ended_s), ("verdict", verdict, ended_s + 1)]
    return load(PEOPLE[who], f"/m/{match_id}/?framed", *events)


def series(place, one, other, match_id=None):
    bouts = [{"match_ids": [match_id], "winner": 0, "scores": [2, 0]}] if match_id else []
    return {"place": place, "sides": [{"entrant_id": one}, {"entrant_id": other}], "bouts": bouts}


@pytest.fixture
def night():
    """Four people play three matches each in an arena of a minute, and nothing goes wrong."""
    loads = [load(who, "/n/CODE/", ("join", "", -5), ("name", who.title(), -4)) for who in PEOPLE]
    loads.append(load("host", "/n/CODE/console/", ("start", "", 0), ("write", "POST start", 0)))
    loads.append(load("projector", "/n/CODE/screen/", ("podium", "", 66)))
    for match_id, winner, loser, *times in MATCHES:
        loads += [frame(winner, match_id, "won", *times), frame(loser, match_id, "lost", *times)]
    players = [{"display_name": who.title()} for who in PEOPLE]
    rows = [
        {"place": n + 1, "points": points, "won": won, "drawn": 0, "lost": lost}
        for n, (points, won, lost, _) in enumerate(TABLE)
    ]
    item = {
        "started_at": datetime.fromtimestamp(0, UTC).isoformat(),
        "entrants": [{"id": n, "player": player} for n, player in enumerate(players)],
        "series": [series(n, won, lost, key) for n, (key, won, lost, *_) in enumerate(MATCHES)],
        "standings": [row | {"entrant_id": n} for n, row in enumerate(rows)],
    }
    table = [row | {"player": players[n], "points": TABLE[n][3]} for n, row in enumerate(rows)]
    seen = Observations(-10_000, 1000 * STOP_S, loads, {}, 0, GeneratorLoad(0, 0, 0))
    return Night(replace(QUICK, people=4), seen, {"phase": "finished", "table": table}, item, [])


def page_of(night, visitor, path="/n/"):
    return next(
        each for each in night.seen.loads if each.visitor == visitor and each.path.startswith(path)
    )


def note(night, visitor, *events):
    page_of(night, visitor).events += load(visitor, "", *events).events


def forget_matches(night, ids):
    paths = [f"/m/{match_id}/?framed" for match_id in ids]
    night.seen.loads[:] = [each for each in night.seen.loads if each.path not in paths]


def waits_of(night, visitor):
    person = attendance.of_everyone(night.seen, night.started_at)[visitor]
    return figures.waits_between_matches_s(person.waits(until=50_000))


def test_a_sound_night_has_no_errors_and_its_figures_add_up(night):
    assert audit.errors(night) == {}
    measured = figures.of_night(night)
    assert (measured["entrants"], measured["matches"], measured["match_median_s"]) == (4, 6, 15)
    assert (measured["wait_p95_s"], measured["first_wait_p95_s"]) == (5, 1)
    assert measured["playing_share"] == round(50 / 60, 3)
    assert measured["playing_share_to_podium"] == round(55 / 66, 3)
    assert (measured["rematch_share"], measured["manual_steps"]) == (0, 0)


def test_a_wait_that_never_ends_counts_by_its_age(night):
    forget_matches(night, "cdef")
    assert waits_of(night, "guest 0") == [34]
    assert "wait_p95_s" in figures.missed_targets(figures.of_night(night), figures.TARGETS)


def test_someone_who_is_never_paired_waits_all_night_and_is_an_error(night):
    forget_matches(night, "ace")
    assert waits_of(night, "guest 0") == [50]
    assert audit.errors(night)["Someone never played"] == 1


def test_a_warm_up_counts_as_waiting(night):
    page_of(night, "guest 0", "/m/c/").events.append(("warm-up", "", 19_000))
    assert waits_of(night, "guest 0") == [24]
    assert figures.playing_share(night, 60_000) == round((4 * 50 - 2 * 15) / 240, 3)


def test_a_chosen_rest_is_no_wait_and_an_imposed_one_is_both_a_wait_and_an_error(night):
    forget_matches(night, "c")
    note(night, "guest 0", ("presence", "resting", 17), ("away", "rest", 17), ("back", "", 38))
    note(night, "guest 2", ("presence", "resting", 17))
    assert (waits_of(night, "guest 0"), waits_of(night, "guest 2")) == ([], [24])
    assert figures.playing_share(night, 60_000) == round((4 * 50 - 2 * 15) / (240 - 21), 3)
    assert audit.errors(night)["Someone who was there was put to rest"] == 1


def test_a_pairing_is_a_rematch_if_it_repeats_either_players_last():
    pairs = [(1, 2), (3, 4), (1, 3), (2, 1), (3, 2)]
    pairings = [series(place, *pair) for place, pair in enumerate(pairs)]
    assert figures.rematch_share(pairings[::-1]) == 0.2


@pytest.mark.parametrize(
    ("outcomes", "points"),
    [("won won won won", 12), ("won won drew won", 8), ("won won lost won won", 8), ("drew", 1)],
)
def test_points_are_doubled_after_two_wins_in_a_row(outcomes, points):
    assert audit.points_for(outcomes.split()) == points


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda n: n.item["series"].pop(), "A result was lost"),
        (lambda n: forget_matches(n, "f"), "The record has a match that nobody played"),
        (lambda n: n.item["series"][0]["bouts"][0].update(winner=1), "A result differs from"),
        (lambda n: n.item["standings"][0].update(points=6), "A total in the arena's table"),
        (lambda n: n.item["standings"].pop(), "A total in the arena's table"),
        (lambda n: n.item["standings"][0].update(place=9), "The arena's table is out of order"),
        (lambda n: n.record["table"][1].update(points=75), "A total in the night's table"),
        (lambda n: n.record["table"][1].update(place=1, points=100), "A total in the night's"),
        (lambda n: n.record["table"][1].update(won=1), "A total in the night's table"),
        (lambda n: n.record["table"].pop(), "The night's table does not have just those"),
        (lambda n: n.record.update(phase="running"), "The night never reached its podium"),
        (lambda n: page_of(n, "projector").events.clear(), "The night never reached its podium"),
        (lambda n: n.seen.errors.update({"GET /m/ID/: 500": 1}), "GET /m/ID/: 500"),
        (lambda n: n.log.append("Oops"), "The server logged: Oops"),
        (lambda n: setattr(n.seen, "shed", 1), "A request was shed"),
    ],
)
def test_the_audit_notices_each_kind_of_fault(night, spoil, complaint):
    spoil(night)
    assert any(error.startswith(complaint) for error in audit.errors(night))


def test_a_result_that_nobody_saw_is_excused_only_if_both_links_were_cut(night):
    for visitor in ("guest 0", "guest 1"):
        del page_of(night, visitor, "/m/a/").events[1:]
    note(night, "guest 0", ("away", "long cut", 5))
    assert "A match that had begun gave its players no result" in audit.errors(night)
    note(night, "guest 1", ("away", "long cut", 6))
    assert audit.errors(night) == {}


def test_a_planned_absence_that_does_not_happen_is_an_error(night):
    crowded = replace(night, plan=QUICK)
    assert audit.errors(crowded)["A planned absence did not run its course: long cut"] == 1


def test_every_write_of_the_gms_after_start_is_a_manual_step(night):
    note(night, "host", ("write", "POST chat", -3), ("write", "POST start", 10))
    note(night, "guest 0", ("write", "POST join", 10))
    assert audit.manual_steps(night) == 1


@pytest.mark.parametrize("plan", [QUICK, FULL])
def test_a_fifth_are_absent_in_every_way_and_are_due_back_before_the_bell(plan):
    chosen = plan.absences
    assert len({absence.guest for absence in chosen}) == plan.people / absences.ONE_IN
    assert {absence.kind for absence in chosen} == set(AbsenceKind)
    assert max(each.at_ms + each.length_ms for each in chosen) < 60_000 * plan.minutes - 20_000


def test_a_figure_at_a_strict_bound_or_with_no_samples_misses_its_target(night):
    measured = figures.of_night(night) | {"wait_p95_s": 8, "page_p99_ms": 500}
    assert figures.missed_targets(measured, figures.TARGETS) == ["ack_p99_ms", "page_p99_ms"]


@pytest.mark.slow  # It plays Pong in real time.
@pytest.mark.alone
@pytest.mark.node
@pytest.mark.browser
def test_forty_people_play_an_arena_to_its_podium_as_a_real_browser_does():
    command = [sys.executable, "-m", "bench.arena", "--quick", "--browsers", "1"]
    process = subprocess.run(command, capture_output=True, text=True)
    assert (process.returncode, process.stderr) == (0, "")
    measured = json.loads(process.stdout.splitlines()[-1])
    assert None not in measured.values()
    assert (measured["entrants"], measured["errors"], measured["manual_steps"]) == (40, 0, 0)
