import json
import signal
import subprocess
import sys
from contextlib import suppress
from zipfile import ZipFile

import httpx
import psutil
import pytest

from tests.match_socket import MatchSocket
from tools.cluster.processes import free_port
from tools.harness.arcade import Arcade, Visitor, start_online_match, wait_for


@pytest.mark.slow
@pytest.mark.cluster
def test_the_script_takes_an_arcade_in_restarts_what_dies_and_backs_it_up(open_folder, tmp_path):
    before, after, port = tmp_path / "before.zip", tmp_path / "after.zip", free_port()
    with Arcade(tmp_path) as arcade:
        players = Visitor(arcade), Visitor(arcade)
        match_id = start_online_match(*players, "pong")
        lines = [MatchSocket(arcade, match_id, player.ticket(match_id)) for player in players]
        for line in lines:
            line.say("ready")
        lines[0].hear("status", "running", others=lines[1:])
        lines[0].say("leave")
        replay = players[0].replay(match_id)
        save = [sys.executable, "-m", "fliperama", "backup", before, "--data-dir", arcade.data_dir]
        subprocess.run(save, check=True)

    def knows_the_match():
        with suppress(httpx.HTTPError):
            return match_id in players[0].http.get("/history/").text

    command = [
        sys.executable,
        "-m",
        "tools.cluster",
        "--data-dir",
        open_folder,
        "--port",
        str(port),
    ]
    players[0].http.base_url = f"http://127.0.0.1:{port}"
    script = psutil.Popen([*command, "--restore", before])
    try:
        wait_for((open_folder / "variables.json").exists, "the cluster", timeout_s=180)
        wait_for(knows_the_match, "the history")
        assert players[0].replay(match_id) == replay
        next(child for child in script.children() if "stats" in child.cmdline()).kill()
        wait_for(knows_the_match, "stats to be started again", timeout_s=90)
        subprocess.run([*command, "--backup", after], check=True)
        children = script.children(recursive=True)
    finally:
        script.send_signal(signal.SIGINT)
        assert script.wait(timeout=120) == 0
    assert not any(child.is_running() for child in children)
    with ZipFile(before) as old, ZipFile(after) as new:
        assert json.loads(new.read("manifest.json"))["blobs"] == 1
        assert new.read("secret.key") == old.read("secret.key")
    again = subprocess.run([*command, "--restore", before], capture_output=True, text=True)
    assert (again.returncode, "holds a cluster already" in again.stderr) == (1, True)
