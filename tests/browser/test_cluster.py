"""The main journeys again, through Caddy, NATS, PostgreSQL and a process for each service."""

import re
import signal
from contextlib import contextmanager
from urllib.parse import urlsplit

import httpx
import pytest
from playwright.sync_api import expect

from tests.api_night import ApiNight, arena
from tests.backup.test_cluster import back_up_a_new_cluster
from tests.browser import (
    test_nights,
    test_raids,
    test_replay,
    test_rooms,
    test_smasher,
    test_songs,
    test_tournaments,
)
from tests.browser.steps import choose, until
from tests.browser.test_accounts import PASSWORD, send
from tests.browser.test_chat import say
from tools.cluster import Cluster
from tools.harness.tokens import add_person

pytestmark = [pytest.mark.browser, pytest.mark.cluster]
CALM = {"reduced_motion": "reduce"}


@pytest.fixture
def cluster(open_folder, monkeypatch):
    monkeypatch.setenv("FLIPERAMA_ACCESS_LOG", "on")
    with Cluster(open_folder) as cluster:
        yield cluster


def test_the_main_journeys_work_on_a_cluster(visit, browser, cluster, subtests, tmp_path):
    """One test, so that one worker takes them all and starts one cluster."""
    with subtests.test("a backup"):
        back_up_a_new_cluster(cluster, tmp_path)
    for journey in (
        caddy_serves_the_files_and_tells_who_is_asking,
        a_player_registers_and_keeps_their_login_while_accounts_is_away,
        test_rooms.test_two_against_two_with_team_chat_and_a_spectator,
        test_replay.test_a_stranger_with_the_link_watches_a_replay_with_seek_and_speed,
        a_boss_is_fought,
        a_raid_goes_on_when_its_node_is_killed,
        test_songs.test_a_friend_duels_on_a_private_imported_chart_that_starts_at_once,
        a_tournament_reaches_its_podium,
        a_night_with_an_arena_reaches_its_podium,
        games_go_on_without_stats_and_chat_which_then_catch_up,
    ):
        with subtests.test(journey.__name__):
            journey(visit, cluster)
        for context in browser.contexts:
            context.close()
    for process in cluster.instances.values():
        assert "Traceback" not in process.log.read_text(encoding="utf-8")


@contextmanager
def killed(cluster, *names):
    processes = [cluster.instances[name] for name in names]
    for process in processes:
        process.stop(signal.SIGKILL)
    try:
        yield
    finally:
        for process in processes:
            process.launch()
        for process in processes:
            process.wait_until_up()


def caddy_serves_the_files_and_tells_who_is_asking(visit, cluster):
    elsewhere = httpx.HTTPTransport(local_address="127.0.0.9", verify=False)
    with httpx.Client(base_url=cluster.url, transport=elsewhere, trust_env=False) as http:
        page = http.get("/accounts/login/", headers={"X-Forwarded-For": "203.0.113.7"})
        script = http.get(re.search(r"/static/\S+/page\.js", page.text)[0])
        assert [http.get(path).status_code for path in ("/metrics", "/readyz")] == [404, 404]
    assert script.headers["content-encoding"] == "br"
    assert "immutable" in script.headers["cache-control"]
    assert "x-request-id" not in script.headers
    lines = cluster.instances["accounts-1"].log.read_text(encoding="utf-8").splitlines()
    (line,) = [line for line in lines if page.headers["x-request-id"] in line]
    assert '"client": "127.0.0.9"' in line
    metrics = httpx.get(f"http://127.0.0.1:{cluster.ports['lobby-1']}/metrics", trust_env=False)
    assert 'fliperama_queue_depth{queue="stats"}' in metrics.text


def a_player_registers_and_keeps_their_login_while_accounts_is_away(visit, cluster):
    page = visit(f"{cluster.url}/accounts/signup/", **CALM)
    send(page, {"Name": "Chicó", "E-mail": "chico@example.org", "Password": PASSWORD})
    page = visit(f"{cluster.url}/accounts/login/", **CALM)
    send(page, {"Name or e-mail": "chicó", "Password": PASSWORD})
    with killed(cluster, "accounts-1"):
        assert page.reload().status == 503
        expect(page.locator("main")).to_contain_text("Logins are unavailable")
    page.reload()
    expect(page.locator("#who")).to_have_text("Chicó")


def a_boss_is_fought(visit, cluster):
    hub = f"{cluster.url}/games/smasher/"
    test_smasher.test_a_player_who_does_nothing_runs_out_of_lives_and_retries_at_once(visit, hub)


def a_raid_goes_on_when_its_node_is_killed(visit, cluster):
    screen, code = test_raids.open_raid(visit, cluster, **{"Tap-along first": "No"})
    phone = test_raids.join(test_raids.knock(visit, cluster, code, "Ana"))
    expect(screen.locator("#raid-joined")).to_have_text("Ana")
    screen.get_by_role("button", name="Start the raid").click()
    health = screen.locator("#raid-health-left")
    expect(screen.locator("#raid-leaders")).to_contain_text("Ana")
    match_id = urlsplit(phone.url).path.split("/")[2]
    route = f"http://127.0.0.1:{cluster.ports['web-1']}/internal/play/{match_id}"
    node = httpx.get(route, trust_env=False).headers["X-Fliperama-Node"]
    (owner,) = (name for name, port in cluster.ports.items() if node.endswith(f":{port}"))
    with killed(cluster, owner):
        expect(phone.locator("#banner")).to_contain_text("Get ready")
        expect(health).not_to_have_text("100.0%")
        expect(health).not_to_have_text(health.inner_text())


def a_tournament_reaches_its_podium(visit, cluster):
    gm = visit(cluster.setup_link, **CALM)
    send(gm, {"Name": "Gil", "E-mail": "gil@example.org", "New password": PASSWORD})
    gm.goto(f"{cluster.url}/tournaments/")
    test_tournaments.plan_a_night(gm)
    test_tournaments.test_a_tournament_runs_from_its_creation_to_the_podium(visit, gm)


def a_night_with_an_arena_reaches_its_podium(visit, cluster):
    night = ApiNight(cluster, add_person(cluster, "Gabi", "gm"), arena(points=21))
    ana, bia = (
        test_nights.join(visit(cluster.url + night.path, **CALM), name) for name in ("Ana", "Bia")
    )
    night.start(people=2)
    test_nights.expect_match(bia, "Ana", "Bia")
    night.press(0, "end")
    test_nights.forfeit(bia)
    expect(bia.locator(".podium .place-1 bdi")).to_have_text("Ana")
    expect(ana.locator("#own-night dd").first).to_have_text("1/2")
    assert "Bia" in night.http.get(f"{cluster.url}{night.path}report.csv").text


def games_go_on_without_stats_and_chat_which_then_catch_up(visit, cluster):
    history = f"{cluster.url}/history/"
    with killed(cluster, "stats-1", "chat-1"):
        page = visit(cluster.url, **CALM)
        choose(page, "Easy")
        expect(page.locator(".result")).to_contain_text("Your matches still count")
        assert "History, ratings and progress are unavailable" in page.request.get(history).text()
        page.goto(cluster.url)
        expect(page.locator(".outage")).to_contain_text("progress are unavailable")
        page.locator("#chat-toggle").click()
        expect(page.locator("#chat-panel")).to_contain_text("Chat and invitations are unavailable")
    say(page, "Back again")
    expect(page.locator("#chat-lines")).to_contain_text("Back again")
    until(page, lambda: "Easy AI" in page.request.get(history).text())
    page.goto(history)
    expect(page.locator(".history li")).to_have_count(1)
