"""A raid on a real server, with a song of ten seconds."""

import signal

import pytest
from click.testing import CliRunner
from msgspec import json

from fliperama.cli import main
from fliperama.contracts.raid_rules import LEAVE, play_through
from fliperama.contracts.replay import read_replay
from fliperama.contracts.sockets import CloseCode
from tests.raid_steps import ENTER, MARK, LiveRaid, frame_where
from tools.harness.arcade import wait_for


@pytest.fixture(scope="module")
def running_arcade(new_arcade):
    with new_arcade(module="tests.short_song") as arcade:
        yield arcade


def hear_names(screen, *names):
    while screen.hear("names")[1] != list(names):
        pass


def press_all(phone, notes):
    for ms, lane in notes:
        phone.say("play", ms, lane)


def test_a_raid_is_played_recorded_and_replayed_as_the_screen_showed_it(arcade, tmp_path):
    raid = LiveRaid(arcade)
    screen, notes = raid.screen(), raid.state.notes
    (ana, keen), (idler, idle) = raid.enter("Ana"), raid.enter("Idler")
    late_visitor = raid.guest("Late")
    hear_names(screen, "Ana", "Idler")
    screen.say("start")
    frame_where(screen, lambda frame: frame["time"] > 4_000, [keen, idle])
    late = raid.phone(late_visitor)
    assert late.hear("status")[1] == "running"
    late.say("play", 4_000, ENTER)
    press_all(keen, [note for note in notes if note.ms < 4_000])
    shown = [frame_where(screen, lambda frame: 0 in frame["shots"])]
    assert shown[0]["health"] < 1000
    keen.socket.close()  # She plays on with no link, and sends it all at the end.
    frame_where(screen, lambda frame: shown.append(frame) or frame["time"] > 9_500, [late, idle])
    keen = raid.phone(ana)
    assert keen.hear("seat")[2] == 1 + sum(note.ms < 4_000 for note in notes)
    press_all(keen, [note for note in notes if note.ms >= 4_000])
    press_all(late, [note for note in notes if note.ms >= 5_000])
    for phone in (keen, late, idle):
        phone.say("play", 9_500, LEAVE)

    _, place, players, figures = keen.hear("result")
    assert (place, players, figures["share"], figures["great"]) == (1, 2, 1000, len(notes))
    assert late.hear("result")[1] == 2
    assert [
        seat for _, seat, _ in frame_where(screen, lambda f: "ending" in f)["ending"]["podium"]
    ] == [0, 2]
    assert idle.close_code() == CloseCode.DONE

    data = ana.replay(raid.id)
    game, replay = read_replay(data)
    recorded = [json.decode(frame) for frame in replay.frames]
    assert [frame for frame in recorded if frame in shown] == shown
    again = play_through(game.raid.start(replay.setup, replay.seed, None), replay.inputs)
    assert json.decode(json.encode(again)) == recorded
    (tmp_path / "raid.json").write_bytes(data)
    assert (
        "lead to the recorded result."
        in CliRunner().invoke(main, ["replay", str(tmp_path / "raid.json")]).output
    )
    assert "Place 1 of 2" in ana.http.get("/history/").text
    assert ",Ana," in ana.http.get(f"{raid.path}report.csv").text
    assert "Raid" in ana.http.get("/history/export.csv").text
    assert "No matches yet" in idler.http.get("/history/").text
    for page in ("watch-replay/", "report/"):
        assert idler.http.get(raid.path + page, follow_redirects=True).status_code == 200
    for page in ("/statistics/?game=smasher", f"/api/v1/matches/{raid.id}/report"):
        assert ana.http.get(page).status_code == 200


def test_only_the_host_starts_and_removes_and_the_removed_stay_out(arcade):
    raid = LiveRaid(arcade)
    screen = raid.screen()
    troll, phone = raid.enter("Troll")
    hear_names(screen, "Troll")
    for command in (["start"], ["remove", 0], ["play", 0, ENTER]):
        watcher = raid.screen(troll)
        watcher.say(*command)
        assert watcher.close_code() == CloseCode.NOT_YOUR_SEAT
    screen.say("remove", 0)
    assert phone.close_code() == CloseCode.LOGGED_OUT
    hear_names(screen, "")
    assert raid.phone(troll).close_code() == CloseCode.LOGGED_OUT
    assert raid.screen().hear("status")[1] == "waiting"


def test_a_hero_leaves_the_lobby_with_their_phone_and_a_second_tab_takes_the_seat(arcade):
    raid = LiveRaid(arcade)
    screen = raid.screen()
    ana, first = raid.enter("Ana")
    frame_where(screen, lambda frame: frame["heroes"] == "2")
    second = raid.phone(ana)
    assert first.close_code() == CloseCode.REPLACED
    assert second.hear("seat")[1]["isIn"] is False
    frame_where(screen, lambda frame: frame["heroes"] == "0")


@pytest.mark.parametrize(
    ("messages", "code"),
    [
        ([["play", 5_000, 0]], CloseCode.MALFORMED),
        ([["play", 200, MARK], ["play", 100, 0]], CloseCode.MALFORMED),
        ([["play", 0, -2]], CloseCode.MALFORMED),
        ([["act", 0, 0, 0, 0]], CloseCode.MALFORMED),
        ([["play", 0, 0]] * 256, CloseCode.FLOODING),
    ],
    ids=["from the future", "backwards", "a removal", "unknown", "a flood"],
)
def test_a_bad_phone_is_closed_and_the_others_notice_nothing(arcade, messages, code):
    raid = LiveRaid(arcade)
    (_, good), (_, bad) = raid.enter("Good"), raid.enter("Bad")
    for message in messages:
        bad.say(*message)
    assert bad.close_code() == code
    good.say("ping", 7, 0)
    good.hear("echo", 7)


def test_the_next_round_keeps_the_code_and_calls_the_last_one_off(arcade):
    raid = LiveRaid(arcade)
    ana, phone = raid.enter("Ana")
    assert ana.post("/games/smasher/raids/", code=raid.code).status_code == 403
    opened = raid.host.post("/games/smasher/raids/", code=raid.code, song=1).headers["location"]
    phone.hear("end")
    assert f"{ana.http.get(f'/raid/{raid.code}/').headers['location']}?projector" == opened
    assert "The raid was called off" in ana.http.get(raid.path).text


def test_after_a_crash_it_resumes_with_a_count_in_from_a_moment_back(new_arcade):
    with new_arcade() as arcade:
        raid = LiveRaid(arcade)
        screen, first = raid.screen(), raid.state.notes[0]
        ana, phone = raid.enter("Ana")
        hear_names(screen, "Ana")
        screen.say("start")
        frame_where(screen, lambda frame: frame["time"] > first.ms, [phone])
        phone.say("play", first.ms, first.lane)
        hit = frame_where(screen, lambda frame: frame["shots"], [phone])
        last = frame_where(screen, lambda frame: frame["time"] > hit["time"] + 4_000, [phone])
        arcade.stop(signal.SIGKILL)
        arcade.start()

        phone = raid.phone(ana)
        _, phase, match_ms, starts_ms = phone.hear("status")
        _, run, received, _ = phone.hear("seat")
        phone.say("ping", 1, 0)
        assert phase == "running"
        assert last["time"] - 4_000 < match_ms
        assert starts_ms > phone.hear("echo", 1)[2]
        assert (run["play"]["grades"], received) == ([1, 0, 0], 2)
        assert (
            wait_for(lambda: raid.screen().hear("frame")[1], "a frame")["health"] == hit["health"]
        )
