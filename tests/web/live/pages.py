"""Open pages for tests: they speak the live socket's protocol to the hub, and keep their HTML."""

import asyncio
import json
import re
from unittest.mock import patch

import msgspec

from fliperama.contracts.sockets import Handshake
from fliperama.web.live import socket
from fliperama.web.live.embedding import PageParts
from fliperama.web.live.hub import hub
from tests.services.accounts.steps import actor_of
from tools.harness.arcade import wait_for


def fetched(part, actor):
    """The part's HTML from newly loaded data, whatever the hub holds."""
    with patch.object(hub, "current", return_value=None):
        return PageParts(actor).embed(part).html


def squeezed(html):
    return re.sub(r">\s+<", "><", html)


def patched(html, patch):
    """Does to text what `patch.js` does to the page."""

    def row(key, within):
        (found,) = re.finditer(rf'<(li|tr) id="{key}".*?</\1>', within, re.DOTALL)
        return found

    if isinstance(patch, str):
        return re.sub(
            r'<\w+ id="([^"]+)" data-same></\w+>', lambda stub: row(stub[1], html)[0], patch
        )
    for key, how, new in patch:
        old = row(key, html)
        put = {"morph": new, "remove": "", "afterend": old[0] + new, "beforebegin": new + old[0]}
        html = html[: old.start()] + put[how] + html[old.end() :]
    return html


class OpenPage:
    """It is also the server's end of the socket. `client` is a Django test client, or None."""

    def __init__(self, loop, client, parts, language="en", login=""):
        self.actor = client and actor_of(client)
        self.html, self.versions, self.gone, self.heard, self.close_code = {}, {}, set(), [], None
        self._loop, self._parts, self._listener = loop, {}, None
        cookies = {name: morsel.value for name, morsel in client.cookies.items()} if client else {}
        query = {"login": self.actor.login_id if self.actor else login, "language": language}
        connecting = socket.connect(self, Handshake("", query, cookies))
        self._listener = asyncio.run_coroutine_threadsafe(connecting, loop).result(30)
        for part in parts:
            self.follow(part)

    def follow(self, part, version=""):
        self._parts[name := msgspec.json.encode(part).decode()] = part
        self.say(json.dumps(["follow", name, version]))

    def say(self, text):
        self._loop.call_soon_threadsafe(self._listener.received, text)

    def wait_until_shown(self, part, text):
        wait_for(lambda: text in self.html.get(part, ""), f"{text!r} in {part}")

    def send(self, text):
        self.heard.append(text)
        match json.loads(text):
            case ["update", name, base, version, patch]:
                part = self._parts[name]
                is_in_order = base in ("", self.versions.get(part))
                self.html[part] = patched(self.html.get(part), patch) if is_in_order else "A gap"
                self.versions[part] = version
            case ["gone", name]:
                self.gone.add(self._parts.get(name, name))

    def send_together(self, texts):
        for text in texts:
            self.send(text)

    def close(self, code=None):
        self.close_code = code
        if self._listener:  # The server may close the socket while it is connecting.
            self._loop.call_soon_threadsafe(self._listener.closed)
