"""Drives Firefox over Marionette, its own form of WebDriver. Playwright needs a patched build."""

import json
import os
import socket
import subprocess
from contextlib import ExitStack, contextmanager

from programs import FIREFOX, PULSEAUDIO

from tools.harness.arcade import wait_for

PREFERENCES = {
    "marionette.port": 0,
    "network.proxy.type": 0,
    "network.dns.disabled": True,
    "media.autoplay.default": 0,
    "ui.prefersReducedMotion": 1,
}
ELEMENT = "element-6066-11e4-a52e-4f735466cecf"


class Firefox:
    def __init__(self, stream, log):
        self._stream, self._log = stream, log
        self._read()  # Its greeting.
        self._ask("NewSession", timeouts={"implicit": 60_000})
        self._ask("SetWindowRect", width=800, height=700)

    @property
    def faults(self):
        lines = self._log.read_text(encoding="utf-8", errors="replace").splitlines()
        return [line for line in lines if line.startswith("JavaScript error: http")]

    def goto(self, url):
        self._ask("Navigate", url=url)

    def evaluate(self, function):
        return self._ask("ExecuteScript", script=f"return ({function})()", args=[])["value"]

    def click(self, xpath):
        """With the mouse: `ElementClick` may wait for good on a page that moves on at once."""
        element = {ELEMENT: self._find(xpath)}
        centre = "arguments[0].scrollIntoView({ block: 'center' })"  # Clear of the chat's bar.
        self._ask("ExecuteScript", script=centre, args=[element])
        moves = [{"type": "pointerMove", "origin": element, "x": 0, "y": 0}]
        moves += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._ask("PerformActions", actions=[{"type": "pointer", "id": "mouse", "actions": moves}])

    def select(self, xpath, value):
        self._ask("ElementClick", id=self._find(f"{xpath}/option[@value='{value}']"))

    def type(self, xpath, text):
        """Into a file field, the text is a path."""
        self._ask("ElementSendKeys", id=self._find(xpath), text=text.replace("\n", "\ue007"))

    def press(self, key):
        strokes = [{"type": kind, "value": key} for kind in ("keyDown", "keyUp")]
        self._ask("PerformActions", actions=[{"type": "key", "id": "keys", "actions": strokes}])

    def _find(self, xpath):
        return self._ask("FindElement", using="xpath", value=xpath)["value"][ELEMENT]

    def _ask(self, command, **parameters):
        message = json.dumps([0, 0, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%b" % (len(message), message))
        self._stream.flush()
        _, _, error, answer = self._read()
        if error and "Document was unloaded" in error["message"]:
            return self._ask(command, **parameters)
        assert error is None, (command, parameters, error["message"])
        return answer

    def _read(self):
        size = b""
        while (digit := self._stream.read(1)).isdigit():
            size += digit
        return json.loads(self._stream.read(int(size)))


@contextmanager
def firefox(folder, host_name):
    """It finds `host_name` on this machine, and no other name anywhere."""
    preferences = PREFERENCES | {"network.dns.localDomains": host_name}
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in preferences.items())
    (folder / "user.js").write_text("".join(lines), encoding="utf-8")
    sound, port_file = folder / "sound", folder / "MarionetteActivePort"
    environment = os.environ | {"HOME": str(folder), "PULSE_SERVER": f"unix:{sound}"}

    with ExitStack() as stack:
        log = stack.enter_context((folder / "log").open("wb"))

        def start(*command):
            process = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
            stack.enter_context(process)
            stack.callback(process.terminate)

        listener = f"module-native-protocol-unix socket={sound} auth-anonymous=1"
        modules = ["-n", "-L", "module-null-sink", "-L", listener]
        start(PULSEAUDIO.find(), "--exit-idle-time=-1", "--use-pid-file=no", *modules)
        wait_for(sound.exists, "PulseAudio")
        start(FIREFOX.find(), "--headless", "--marionette", "--no-remote", "--profile", folder)
        port = wait_for(lambda: port_file.exists() and port_file.read_text(), "Firefox", 120)
        link = stack.enter_context(socket.create_connection(("127.0.0.1", int(port)), 120))
        yield Firefox(stack.enter_context(link.makefile("rwb")), folder / "log")
