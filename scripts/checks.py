"""Every check that the project has, in one run."""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from environment import ROOT, Stamp, prepare, say
from programs import (
    CHROMIUM,
    CLUSTER,
    FIREFOX,
    HEADLESS_SHELL,
    NODE,
    PEBBLE,
    PULSEAUDIO,
    install_if_offered,
    install_missing,
)

WORKERS = min(2 * (os.cpu_count() or 1), 8)
"""More than there are cores, because many tests wait for a match that is played in real time."""
BY_FILE = ("-n", str(WORKERS), "--dist", "loadfile", "--no-loadscope-reorder")
"""A file's tests share a browser and a server. `tests/conftest.py` puts the files in order."""
ON_POSTGRESQL = ("tests/services", "tests/bus", "tests/runtime")
LOWEST_PRIORITY = 19


def run_checks(arguments: list[str]) -> int:
    """With arguments other than `--all`, only pytest runs, and it runs slow tests too."""
    started = time.monotonic()
    os.chdir(ROOT)
    python = prepare("dev")
    runs_all = "--all" in arguments
    named = [argument for argument in arguments if argument != "--all"]
    left_out = _install_programs(str(python), with_firefox=bool(arguments))
    if left_out and os.environ.get("CI"):
        sys.exit(f"CI leaves nothing out, and cannot run {' or '.join(left_out.values())}.")

    def pytest(*markers: str) -> list[str]:
        wanted = [*markers, *(f"not {marker}" for marker in left_out)]
        return [str(python), "-m", "pytest", "-q", "--durations", "8", "-m", " and ".join(wanted)]

    # The tests start Python hundreds of times, and each start would compile the source again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its idle threads spin.
    if named:
        failed = _run_side_by_side([*pytest(), "-n", "2", "--dist", "worksteal", *named], {})
    else:
        if sys.platform != "win32":
            # The songs' worker runs at this priority, and would get no turn beside busier tests.
            os.nice(LOWEST_PRIORITY)
        others = _linters(python, with_node="node" not in left_out)
        if "cluster" not in left_out:
            again = [*(pytest() if runs_all else pytest("postgresql")), *ON_POSTGRESQL]
            others["pytest on PostgreSQL"] = ["env", "TEST_DATABASE=postgresql", *again]
        first = pytest("not alone" if runs_all else "not slow")
        failed = _run_side_by_side([*first, *BY_FILE], others)
        if runs_all and subprocess.call(pytest("alone")):
            failed.append("pytest alone")

    for what in left_out.values():
        say(f"Left out: {what}.")
    verdict = f"Failed: {', '.join(failed)}" if failed else "Passed"
    say(f"{verdict} ({time.monotonic() - started:.0f} s).")
    return 1 if failed else 0


def _install_programs(python: str, with_firefox: bool) -> dict[str, str]:
    """Returns what cannot run on this machine, by its pytest marker."""
    firefox = (FIREFOX, PULSEAUDIO) if with_firefox else ()
    install_missing(NODE, CHROMIUM, PEBBLE, *firefox, *CLUSTER)
    install_if_offered(HEADLESS_SHELL)
    left_out = {}
    if not ((npm := NODE.find()) and _install_node_packages(npm) and _install_peers(python)):
        left_out["node"] = "Biome, tsc and the tests that need Node"
    if not CHROMIUM.find():
        left_out["browser"] = "the tests that need Chromium"
    if not all(program.find() for program in firefox):
        left_out["firefox"] = "the tests that need Firefox and PulseAudio"
    if not PEBBLE.find():
        left_out["pebble"] = "the tests that need Pebble"
    if not all(program.find() for program in CLUSTER):
        left_out["cluster"] = "the tests that need PostgreSQL, NATS and Caddy"
    return left_out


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


def _linters(python: Path, with_node: bool) -> dict[str, list[str]]:
    linters = {
        "ruff": [str(python), "-m", "ruff", "check"],
        "ruff format": [str(python), "-m", "ruff", "format", "--check"],
        "import-linter": [str(python.with_name("lint-imports"))],
    }
    if with_node and (npm := NODE.find()):
        linters["Biome"] = [npm, "exec", "--", "biome", "ci", "--error-on-warnings"]
        linters["tsc"] = [npm, "exec", "--", "tsc"]
    return linters | {"mypy": [str(python), "-m", "mypy"]}


def _run_side_by_side(pytest: list[str], others: dict[str, list[str]]) -> list[str]:
    """The others run one at a time beside pytest. Returns the names of those that failed."""
    pool = ThreadPoolExecutor(max_workers=1)
    try:
        passes = {name: pool.submit(_passes, name, command) for name, command in others.items()}
        failed = ["pytest"] if subprocess.call(pytest) else []
        return failed + [name for name, future in passes.items() if not future.result()]
    finally:
        pool.shutdown(cancel_futures=True)


def _passes(name: str, command: list[str]) -> bool:
    """Prints a failure's output in one piece, so that pytest's does not run through it."""
    run = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    verdict = f"failed\n{run.stdout.decode(errors='replace')}" if run.returncode else "passed"
    say(f"\n== {name}: {verdict}")
    return run.returncode == 0
