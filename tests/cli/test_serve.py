import re
import socket
import subprocess
import sys

import httpx
import pytest

from fliperama.boot import addresses
from fliperama.boot.config import PARTS, Config
from fliperama.cli.serve import _welcome
from tools.harness.arcade import Arcade, Visitor


def refusal(*flags):
    command = [sys.executable, "-m", "fliperama", "serve", *map(str, flags)]
    process = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert process.returncode != 0
    return process.stdout + process.stderr


def test_the_first_start_makes_a_private_folder_and_ctrl_c_stops_cleanly(tmp_path):
    arcade = Arcade(tmp_path)
    arcade.start()
    assert arcade.stop() == 0
    assert arcade.output.endswith("Press Ctrl-C to stop.\nStopped.\n")
    assert f"open at {arcade.url}\n" in arcade.output
    assert (arcade.data_dir / "secret.key").stat().st_mode & 0o077 == 0
    assert arcade.data_dir.stat().st_mode & 0o077 == 0


def test_a_taken_port_gets_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as squatter:
        port = squatter.getsockname()[1]
        (line,) = refusal("--port", port, "--data-dir", tmp_path).splitlines()
    assert f"Port {port} is taken" in line


def test_an_unwritable_folder_gets_one_line(tmp_path):
    (tmp_path / "file").touch()
    (line,) = refusal("--port", 0, "--data-dir", tmp_path / "file" / "data").splitlines()
    assert "Cannot write to" in line


def test_a_damaged_database_gets_one_line_and_is_left_alone(tmp_path):
    (tmp_path / "fliperama.sqlite3").write_text("not a database" * 99)
    (line,) = refusal("--port", 0, "--data-dir", tmp_path).splitlines()
    assert "Cannot use the database" in line
    assert (tmp_path / "fliperama.sqlite3").read_text() == "not a database" * 99


def test_two_servers_cannot_share_a_folder(arcade):
    assert "Another Fliperama is using" in refusal("--port", 0, "--data-dir", arcade.data_dir)


def test_options_are_also_variables(monkeypatch):
    monkeypatch.setenv("FLIPERAMA_PUBLIC_URL", "arcade.example.org/path")
    assert "give a scheme and a host" in refusal()


def test_on_a_lan_it_prints_an_address_that_it_accepts_with_a_qr_code(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr(
        addresses, "own_addresses", lambda: ["192.168.0.7", "172.17.0.1", "169.254.0.7", "fd00::7"]
    )
    monkeypatch.setattr(socket, "gethostname", lambda: "Den")
    config = Config(tmp_path, "0.0.0.0", 8000, "", PARTS, "")
    _welcome(config)
    printed = capsys.readouterr().out
    assert "join at http://192.168.0.7:8000\n" in printed
    assert printed.count("█") > 100
    assert "try:\n  http://172.17.0.1:8000\nData is kept" in printed.rpartition("█")[2]
    assert {"192.168.0.7", "[fd00::7]", "den.local"} < set(addresses.allowed_hosts(config))


@pytest.mark.slow  # The cluster's journeys boot each service too.
@pytest.mark.parametrize("part", PARTS)
def test_each_service_boots_alone(new_arcade, part):
    with new_arcade("--only", part) as arcade:
        login = httpx.get(f"{arcade.url}/accounts/login/", trust_env=False)
        assert login.status_code == (200 if part == "accounts" else 404)
    assert "Traceback" not in arcade.output


def test_static_files_are_served_to_be_cached_for_good(arcade):
    http = Visitor(arcade).http
    script = http.get(re.search(r'src="([^"]+/page.js)"', http.get("/").text)[1])
    assert "javascript" in script.headers["content-type"]
    assert "immutable" in script.headers["cache-control"]


def test_an_oversized_body_is_refused_unread(arcade):
    assert Visitor(arcade).post("/games/pong/rooms/", play="x" * 70_000).status_code == 413


def test_only_the_avatar_upload_takes_a_large_body(arcade):
    visitor, body = Visitor(arcade), "x" * 200_000
    assert visitor.post("/accounts/profile/picture/", picture=body).status_code == 302
    assert visitor.post("/accounts/profile/name/", name=body).status_code == 413
