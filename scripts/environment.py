"""Makes `.venv` match the lock files. Standard library only: it runs before anything else can."""

import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
VERSIONS = ("3.13", "3.12", "3.11")
PLATFORM = "import sys, sysconfig; print(sys.version.split()[0], sysconfig.get_platform())"


def prepare(lock: str) -> Path:
    """Install `requirements/<lock>.lock` and the arcade, if need be. Returns the Python to use."""
    requirements = ROOT / "requirements" / f"{lock}.lock"
    if not PYTHON.exists():
        _create()
    stamp = Stamp(VENV / f"{lock}.stamp", requirements, ROOT / "pyproject.toml")
    if not stamp.is_current():
        say("Installing Python packages into .venv. This takes a minute, once.")
        install = [str(PYTHON), "-m", "pip", "install", "-q", "--disable-pip-version-check"]
        for what in (["-r", str(requirements)], ["--no-build-isolation", "-e", str(ROOT)]):
            if subprocess.call([*install, "--no-deps", *what]):
                say("Looking for the cause.")
                sys.exit(_why_not_installed(requirements))
        _point_to_the_source()
        stamp.renew()
    return PYTHON


class Stamp:
    """Remembers which versions of some files an installation was made from, and where."""

    def __init__(self, path: Path, *sources: Path) -> None:
        self._path = path
        content = b"".join(bytes(source) + source.read_bytes() for source in sources)
        self._digest = hashlib.sha256(content).hexdigest()

    def is_current(self) -> bool:
        return self._path.exists() and self._path.read_text() == self._digest

    def renew(self) -> None:
        self._path.write_text(self._digest)


def become(command: list[str]) -> NoReturn:
    """Hand over to the command, so that Ctrl-C and signals reach it and nothing else."""
    if os.name != "nt":
        os.execv(command[0], command)
    process = subprocess.Popen(command)
    try:
        sys.exit(process.wait())
    except KeyboardInterrupt:  # Windows sends it to both of us.
        sys.exit(process.wait())


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def _why_not_installed(requirements: Path) -> str:
    """pip names only the first package that it cannot find, so it is asked again without that."""
    pins, missing = requirements.read_text().splitlines(), []
    while complaint := _try_wheels(pins):
        if "Retrying (" in complaint or "Could not fetch URL" in complaint:
            return "The package index cannot be reached. Check the network, and try again."
        found = re.search(r"No matching distribution found for ([^\s;]+)", complaint)
        rest = [pin for pin in pins if not found or pin.partition(";")[0].strip() != found[1]]
        if not found or rest == pins:
            break
        pins = rest
        missing.append(found[1])
    if not missing:
        return "The packages did not install. Put right what pip says above, and try again."
    version, system = subprocess.check_output([str(PYTHON), "-c", PLATFORM], text=True).split()
    return (
        f"Cannot install {', '.join(missing)}: the package index has no build for Python {version} "
        f"on {system}.\n{_way_out(system)} Then delete .venv, and run this again."
    )


def _way_out(system: str) -> str:
    if system in ("win-arm64", "win32"):
        return "Install the x64 (64-bit) Python from python.org, which Windows on ARM runs too."
    if system.startswith("macosx"):
        return "Update macOS, or install a newer Python from python.org."
    return "Use a 64-bit system of the last few years, or install a C and a Rust compiler."


def _try_wheels(pins: list[str]) -> str:
    """What pip objects to in installing these without building any. It installs nothing."""
    with tempfile.TemporaryDirectory() as folder:
        listed = Path(folder, "pins.txt")
        listed.write_text("\n".join(pins))
        pip = [str(PYTHON), "-m", "pip", "install", "-q", "--disable-pip-version-check"]
        flags = ["--dry-run", "--no-deps", "--only-binary", ":all:", "--retries", "1"]
        run = subprocess.run([*pip, *flags, "-r", str(listed)], capture_output=True)
    return run.stderr.decode(errors="replace") if run.returncode else ""


def _create() -> None:
    running = f"{sys.version_info.major}.{sys.version_info.minor}"
    others = filter(None, (shutil.which(f"python{version}") for version in VERSIONS))
    python = sys.executable if running in VERSIONS else next(others, None)
    if python is None:
        sys.exit(f"Fliperama needs Python {VERSIONS[-1]} to {VERSIONS[0]}, and this is {running}.")
    if subprocess.call([python, "-m", "venv", "--clear", str(VENV)]):
        shutil.rmtree(VENV, ignore_errors=True)
        sys.exit("Could not make .venv. On Debian and Ubuntu, install python3-venv first.")


def _point_to_the_source() -> None:
    """pip writes the whole path in UTF-8, which Python 3.11 reads in the system's encoding.

    A relative one has no accents, such as those of a Windows user's name.
    """
    for pointer in VENV.glob("**/site-packages/*fliperama.pth"):
        pointer.write_text(os.path.relpath(ROOT / "src", pointer.parent), encoding="ascii")
