import pytest

from bench.crowd import faults, figures, waits
from bench.crowd.evening import Plan, hold
from bench.guests import traffic
from bench.guests.observations import GeneratorLoad, Observations, PageLoad
from bench.guests.servers import ServerShape

STOP = 60_000


def load(visitor, *events, path="/t/CODE/", opened_at=0, closed_at=STOP, **more):
    return PageLoad(visitor, path, opened_at, closed_at, events=list(events), **more)


def observed(*loads):
    return Observations(0, STOP, list(loads), {}, 0, GeneratorLoad(0, 0, 0))


def test_a_pair_waits_from_its_second_ready_and_one_that_never_plays_counts_by_its_age():
    seen = observed(
        load("guest 1", ("ready", "first", 1000), ("running", "", 4200)),
        load("guest 2", ("ready", "first", 3000), ("ready", "first", 3900), ("running", "", 4500)),
        load("guest 3", ("ready", "second", 1000), ("running", "", 9000)),
        load("guest 4", ("ready", "second", 2000)),
        load("guest 5", ("ready", "third", 2000)),
    )
    assert waits.ready_to_play_ms(seen) == [1500, STOP - 2000]


def test_a_count_in_in_a_frame_belongs_to_the_last_ready_on_the_page_around_it():
    presses = [("ready", "first", 1000), ("ready", "second", 20_000)]
    pages = [load(guest, *presses) for guest in ("guest 1", "guest 2")]
    frames = [
        load(page.visitor, ("running", "", at), path="/m/ID/?framed")
        for page in pages
        for at in (1500, 20_700)
    ]
    assert waits.ready_to_play_ms(observed(*pages, *frames)) == [500, 700]


def test_a_line_counts_for_each_panel_that_was_open_on_its_conversation():
    loads = [
        load(
            "guest 1", ("said", "1 /all/", 1000), ("said", "2 /all/", 0), ("refused", "2 /all/", 0)
        ),
        load("guest 2", ("panel", "/all/", 0), ("line", "1", 1200)),
        load("guest 3", ("panel", "/all/", 0), closed_at=9000),
        load("guest 4", ("panel", "/all/", 0), ("panel", "/other/", 500)),
        load("guest 5", ("panel", "/all/", 2000)),
    ]
    assert list(waits.lines_ms(loads)) == [200, 8000]


def test_a_result_counts_where_it_shows_and_always_on_the_projector():
    series = {
        "key": "winners-1-1",
        "progress": "decided",
        "how": "played",
        "winner": 0,
        "sides": [{"entrant_id": 7}, {"entrant_id": 8}],
        "bouts": [{"match_ids": ["0123abcd-ef"], "finished_at": "1970-01-01T00:00:10Z"}],
    }
    loads = [
        load("guest 1", ("result", "winners-1-1", 10_300)),
        load("guest 2", ("result", "loss 1 of 8", 10_400)),
        load("guest 3"),
        load("guest 4", ("result", "winners-1-1", 12_000), opened_at=11_000),
        load("projector", path="/t/CODE/projector/"),
        load("projector", ("result", "end of 0123abcd", 10_600), path="/t/CODE/projector/"),
    ]
    waited = waits.results_ms(loads, "/t/CODE/", {"series": [series]})
    assert list(waited) == [300, 400, 50_000, 600]


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({}, None),
        ({"SEND Seen": 1}, "Only real browsers did this: SEND Seen"),
        ({"GET /chat/status/": 0}, "Only simulated guests did this on /t/CODE/: GET /chat/status/"),
        ({"GET /t/CODE/": 40}, "Each /t/CODE/ made 41 fetches in a browser, and 5 to 5 simulated"),
        (
            {"GET /static/a.js": 9},
            "A first /t/CODE/ took 9 static files in a browser, and 1 simulated",
        ),
    ],
)
@pytest.mark.parametrize("closed_at", [1000, STOP])
def test_a_simulation_that_strays_from_the_real_browser_is_reported(change, complaint, closed_at):
    usual = {"GET /t/CODE/": 4, "GET /chat/status/": 1, "GET /static/a.js": 1}
    real = {kind: count for kind, count in (usual | change).items() if count}
    seen = observed(
        load("guest 1", closed_at=closed_at, traffic=usual),
        load("phone 1", closed_at=closed_at, traffic=real),
    )
    assert list(traffic.differences(seen)) == [complaint] * bool(complaint)


@pytest.mark.slow  # It plays Pong in real time.
@pytest.mark.alone
@pytest.mark.node
@pytest.mark.browser
def test_simulated_guests_play_an_evening_as_real_browsers_do():
    evening = hold(Plan(guests=6, join_s=4, length_s=180, patience_s=15), ServerShape())
    assert faults.errors(evening) == {}
    measured = figures.of_evening(evening)
    assert None not in measured.values()
    assert measured["matches"] == 5
    assert measured["cancelled"] == 0
    phones = [load for load in evening.seen.loads if load.visitor.startswith("phone")]
    noted = {kind for load in phones for kind, _, _ in load.events}
    assert {"ready", "running", "line"} <= noted
    assert any(load.acks_ms for load in phones)
