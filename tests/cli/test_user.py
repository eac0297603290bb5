import re
import subprocess
import sys

import httpx
import pytest

from tests.backup.commands import succeeds
from tests.releases.views import totp_code
from tools.harness.arcade import Visitor
from tools.harness.tokens import client_options


def run(folder, *words):
    command = [sys.executable, "-m", "fliperama", "user", *words, "--data-dir", str(folder)]
    process = subprocess.run(command, capture_output=True, text=True, timeout=60)
    return process.stdout + process.stderr


def gets_in_by_password(arcade):
    visitor = Visitor(arcade)
    visitor.post("/accounts/login/", login="joão", password="neon horizon 88")
    return visitor.http.get("/accounts/admin/").status_code == 200


@pytest.mark.slow  # It starts ten processes, one after another.
def test_the_host_looks_after_accounts_while_the_arcade_runs(new_arcade):
    with new_arcade() as arcade:
        assert f"  {arcade.url}/accounts/setup/" in arcade.output
        assert run(arcade.data_dir, "add", "João", "joao@example.org").startswith(arcade.url)
        assert "Another player" in run(arcade.data_dir, "add", "JOÃO", "other@example.org")
        link = run(arcade.data_dir, "reset-link", "JOÃO").strip()
        player = Visitor(arcade)
        player.post(player.http.get(link).headers["location"], new_password="neon horizon 88")
        player.post("/accounts/login/", login="joão", password="neon horizon 88")
        assert player.http.get("/accounts/admin/").status_code == 403
        run(arcade.data_dir, "make-admin", "joao@example.org")
        assert player.http.get("/accounts/admin/").status_code == 200
        page = player.http.get("/accounts/settings/totp/").text
        secret = re.search(r'class="totp-key"[^>]*>([^<]+)', page)[1]
        sealed = re.search(r'name="sealed" value="([^"]+)', page)[1]
        form = {"sealed": sealed, "code": totp_code(secret), "password": "neon horizon 88"}
        player.post("/accounts/settings/totp/", **form)
        assert not gets_in_by_password(arcade)
    assert run(arcade.data_dir, "list") == "João\tjoao@example.org\tadmin\n"
    assert "password alone" in run(arcade.data_dir, "totp-off", "João")
    with arcade:
        assert "/accounts/setup/" not in arcade.output
        assert gets_in_by_password(arcade)


def test_the_host_makes_bots_and_tokens_without_a_browser(arcade):
    assert "Bad#1: Use letters" in run(arcade.data_dir, "add-bot", "Robby", "Bad#1")
    name, token = run(arcade.data_dir, "add-bot", "Robby").split()
    assert "Robby [BOT]\t-\tplayer" in run(arcade.data_dir, "list").splitlines()
    with httpx.Client(**client_options(arcade, token)) as robby:
        assert robby.get("/me").json()["name"] == f"{name} [BOT]"
        run(arcade.data_dir, "revoke-tokens", "Robby [BOT]")
        assert robby.get("/me").status_code == 401


def test_a_name_that_the_terminal_cannot_show_does_not_stop_the_list(arcade, monkeypatch):
    run(arcade.data_dir, "add", "Yamada 山田", "yamada@example.org")
    monkeypatch.setenv("PYTHONIOENCODING", "latin-1")
    command = [sys.executable, "-m", "fliperama", "user", "list", "--data-dir", arcade.data_dir]
    assert b"Yamada ??\tyamada@example.org" in subprocess.check_output(command, timeout=60)


def test_a_folder_with_no_arcade_gets_one_line_and_is_left_alone(tmp_path):
    (line,) = run(tmp_path, "list").splitlines()
    assert "an arcade that has been started" in line
    assert list(tmp_path.iterdir()) == []


def test_sso_optional_rescues_an_arcade_whose_provider_has_failed(new_arcade):
    folder = new_arcade().data_dir
    shell = "django", "shell", "-v0", "-c"
    model = "from fliperama.services.accounts.models import SignOnProvider as P;"
    succeeds(folder, *shell, f"{model} P(is_on=True, is_only=True).save()", secret_key="key")
    assert "Passwords work again" in run(folder, "sso-optional")
    state = f"{model} print(P.current().is_on, P.current().is_only)"
    assert succeeds(folder, *shell, state, secret_key="key") == "True False\n"
