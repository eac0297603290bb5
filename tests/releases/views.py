"""What an arcade shows to the people of a golden folder, in a form that releases can share."""

import html
import re
import time
from base64 import b32decode

import httpx
from cryptography.hazmat.primitives.hashes import SHA1
from cryptography.hazmat.primitives.twofactor.totp import TOTP

from tests.match_socket import MatchSocket

RECKONED_FROM_NOW = {"deadline", "ends_at"}


def client_of(arcade, person):
    headers = {"Authorization": f"Bearer {person['token']}"} if "token" in person else {}
    options = {"cookies": person["cookies"], "headers": headers, "trust_env": False}
    return httpx.Client(base_url=arcade.url, timeout=30, verify=False, **options)


def view(client, path, words):
    """A page's wording may change, so it is reduced to which of the stored words it has."""
    response = client.get(_resolve_avatar(client, path))
    assert response.status_code == 200, (path, response.status_code)
    if "json" in response.headers["content-type"]:
        return response.json()
    if "html" not in response.headers["content-type"]:
        return len(response.content)
    text = html.unescape(re.search(r"(?s)<main.*</main>", response.text)[0])
    return {word: True for word in words if word in text}


def _resolve_avatar(admin, path):
    """Golden files name an avatar by its player. The admin's page for them has its address."""
    if not path.startswith("/accounts/avatar/"):
        return path
    page = admin.get(path.replace("/avatar/", "/admin/")).text
    return re.search(r'class="portrait">\s*<img src="([^"]+)"', page)[1]


def snapshot(arcade, client, match_id):
    """The state in which an unfinished match waits for its player."""
    ticket = client.get(f"/m/{match_id}/ticket/").json()["ticket"]
    line = MatchSocket(arcade, match_id, ticket)
    with line.socket:
        return line.hear("snapshot")[1:3]


def totp_code(secret):
    """What an authenticator app shows now."""
    return TOTP(b32decode(secret), 6, SHA1(), 30).generate(time.time()).decode()


def differences(then, now, where=""):
    """Where `now` lacks or changes something of `then`. New fields are no difference."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key in then.keys() - RECKONED_FROM_NOW:
            yield from differences(then[key], now.get(key, "(missing)"), f"{where}.{key}")
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for number, pair in enumerate(zip(then, now, strict=True)):
            yield from differences(*pair, f"{where}[{number}]")
    elif then != now:
        yield f"{where}: was {then!r}, is {now!r}"
