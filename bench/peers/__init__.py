"""The servers that the capacity benchmark compares the arcade with, and how to start each."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock

FOLDER = Path(__file__).resolve().parent
ROOT = FOLDER.parent.parent
NODE_PACKAGES = FOLDER / "node_modules"
PYTHON_PACKAGES = FOLDER / "site-packages"


@dataclass(frozen=True)
class Peer:
    program: tuple[str, ...]
    driver: Path
    export: str = "openMatch"
    """The name of the driver function in that module."""
    variables: dict[str, str] = field(default_factory=dict)
    """To be added to the server's environment."""

    def install(self) -> None:
        install()

    def command(self, port: int) -> list[str]:
        """The server's one process, which listens on 127.0.0.1."""
        return [*self.program, str(port)]


def install() -> None:
    """Make the peers' packages match their lock files."""
    with FileLock(FOLDER / ".installing"):
        npm = [shutil.which("npm") or "npm", "ci", "--no-audit", "--no-fund", "--loglevel=error"]
        _install(FOLDER / "package-lock.json", NODE_PACKAGES, npm)
        lock = FOLDER / "requirements.lock"
        pip = [sys.executable, "-m", "pip", "install", "-q", "--disable-pip-version-check"]
        pip += ["--no-deps", "--upgrade", "--target", str(PYTHON_PACKAGES), "-r", str(lock)]
        _install(lock, PYTHON_PACKAGES, pip)


def _install(lock: Path, packages: Path, command: list[str]) -> None:
    stamp = packages / ".stamp"
    if not stamp.exists() or stamp.read_bytes() != lock.read_bytes():
        subprocess.run(command, cwd=FOLDER, stdout=subprocess.DEVNULL, check=True)
        stamp.write_bytes(lock.read_bytes())


def _on_colyseus(export: str) -> Peer:
    program = ("node", str(FOLDER / "colyseus" / "server.js"))
    return Peer(program, FOLDER / "colyseus" / "driver.js", export, {"NODE_ENV": "production"})


def _on_python(name: str) -> Peer:
    program = (sys.executable, "-m", f"bench.peers.{name}.server")
    path = os.pathsep.join([str(ROOT), str(PYTHON_PACKAGES)])
    return Peer(program, FOLDER / name / "driver.js", variables={"PYTHONPATH": path})


PEERS = {
    "colyseus": _on_colyseus("openMatch"),
    "colyseus-events": _on_colyseus("openEventMatch"),
    "channels": _on_python("channels"),
    "echo": _on_python("echo"),
}
