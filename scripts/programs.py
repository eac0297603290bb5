"""Finds the programs that the tests need, and installs them where apt is at hand."""

import os
import shutil
import subprocess
from dataclasses import dataclass

from environment import say


@dataclass(frozen=True)
class Program:
    title: str
    commands: tuple[str, ...]
    """Any one of these will do."""
    packages: tuple[str, ...]

    def find(self) -> "str | None":
        return next(filter(None, map(shutil.which, self.commands)), None)


NODE = Program("Node", ("npm",), ("nodejs", "npm"))
CHROMIUM = Program(
    "Chromium",
    (
        "chromium",
        "chromium-browser",
        "google-chrome",
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
        r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    ),
    ("chromium", "fonts-dejavu-core"),
)
# Chromium without its windows, which takes half the CPU time. Few systems have a package of it.
HEADLESS_SHELL = Program(
    "Chromium's headless shell", ("chromium-headless-shell",), ("chromium-headless-shell",)
)
FIREFOX = Program("Firefox", ("firefox-esr", "firefox"), ("firefox-esr",))
# Without a sound card, or this to stand in for one, Firefox's audio clock stands still.
PULSEAUDIO = Program("PulseAudio", ("pulseaudio",), ("pulseaudio",))
PEBBLE = Program("Pebble", ("pebble",), ("pebble",))
CLUSTER = (
    # Debian keeps the server off the path, and `pg_createcluster` on it.
    Program("PostgreSQL", ("postgres", "pg_createcluster"), ("postgresql",)),
    Program("NATS", ("nats-server", "/usr/sbin/nats-server"), ("nats-server",)),
    Program("Caddy", ("caddy",), ("caddy",)),
)


def install_if_offered(program: Program) -> None:
    if shutil.which("apt-cache") and not program.find():
        listing = subprocess.run(["apt-cache", "show", *program.packages], capture_output=True)
        if listing.stdout:
            install_missing(program)


def install_missing(*programs: Program) -> None:
    missing = [program for program in programs if not program.find()]
    if not missing or not shutil.which("apt-get"):
        return
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    if sudo and not shutil.which("sudo"):
        return
    packages = [package for program in missing for package in program.packages]
    say(f"The tests need {' and '.join(program.title for program in missing)}.")
    say(f"Installing with: {' '.join([*sudo, 'apt-get', 'install', *packages])}")
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    for action in (["update"], ["install", "-y", "--no-install-recommends", *packages]):
        subprocess.call([*apt, *action], stdout=subprocess.DEVNULL)
