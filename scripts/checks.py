"""Every check that the project has, in one run."""

import os
import subprocess
import sys
import time

from environment import ROOT, Stamp, prepare, say
from programs import CHROMIUM, CLUSTER, FIREFOX, NODE, PULSEAUDIO, install_missing


def run_checks(pytest_arguments: list[str]) -> int:
    """With arguments, only pytest runs."""
    started = time.monotonic()
    os.chdir(ROOT)
    python = prepare("dev")
    install_missing(NODE, CHROMIUM, FIREFOX, PULSEAUDIO, *CLUSTER)
    npm = NODE.find()
    checks = {
        "ruff": [str(python), "-m", "ruff", "check"],
        "ruff format": [str(python), "-m", "ruff", "format", "--check"],
        "mypy": [str(python), "-m", "mypy"],
        "import-linter": [str(python.with_name("lint-imports"))],
    }
    left_out = {}
    if npm and _install_node_packages(npm) and _install_peers(str(python)):
        checks["Biome"] = [npm, "exec", "--", "biome", "ci", "--error-on-warnings"]
        checks["tsc"] = [npm, "exec", "--", "tsc"]
    else:
        left_out["node"] = "Biome, tsc and the tests that need Node"
    if not CHROMIUM.find():
        left_out["browser"] = "the tests that need Chromium"
    if not (FIREFOX.find() and PULSEAUDIO.find()):
        left_out["firefox"] = "the tests that need Firefox and PulseAudio"
    if not all(program.find() for program in CLUSTER):
        left_out["cluster"] = "the tests that need PostgreSQL, NATS and Caddy"
    if left_out and os.environ.get("CI"):
        sys.exit(f"CI leaves nothing out, and cannot run {' or '.join(left_out.values())}.")

    if pytest_arguments:
        checks.clear()
    markers = " and ".join(f"not {marker}" for marker in left_out)
    checks["pytest"] = [str(python), "-m", "pytest", "-q", "-n", "2", "-m", markers]
    # Browser tests are slow and stand together, so an idle worker must be able to take some over.
    checks["pytest"] += ["--dist", "worksteal", "--durations", "8", *pytest_arguments]
    if not pytest_arguments and "cluster" not in left_out:
        on_postgresql = ["env", "TEST_DATABASE=postgresql", *checks["pytest"]]
        checks["pytest on PostgreSQL"] = [*on_postgresql, "tests/services", "tests/bus"]
    failed = [name for name, command in checks.items() if not _passes(name, command)]

    for what in left_out.values():
        say(f"Left out: {what}.")
    verdict = f"Failed: {', '.join(failed)}" if failed else "Passed"
    say(f"{verdict} ({time.monotonic() - started:.0f} s).")
    return 1 if failed else 0


def _install_node_packages(npm: str) -> bool:
    stamp = Stamp(ROOT / "node_modules" / ".stamp", ROOT / "package-lock.json")
    if not stamp.is_current():
        say("Installing Node packages into node_modules.")
        if subprocess.call([npm, "ci", "--no-audit", "--no-fund", "--loglevel=error"]):
            return False
        stamp.renew()
    return True


def _install_peers(python: str) -> bool:
    return subprocess.call([python, "-m", "bench.peers"]) == 0


def _passes(name: str, command: list[str]) -> bool:
    say(f"== {name}")
    return subprocess.call(command) == 0
