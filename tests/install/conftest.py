"""The arcade as a host gets it: built, and installed with the example outside the checkout."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.browser.conftest import browser, visit  # noqa: F401
from tools.harness.arcade import Arcade

ROOT = Path(__file__).parents[2]


def run(*command, cwd=None):
    process = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert process.returncode == 0, process.stdout + process.stderr


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    """The wheel is built from the sdist, as pip would build it."""
    folder, scratch = tmp_path_factory.mktemp("dist"), tmp_path_factory.mktemp("sdist")
    build = [sys.executable, "-m", "hatchling", "build", "-d", folder, "-t"]
    run(*build, "sdist", cwd=ROOT)
    run(sys.executable, "-m", "tarfile", "-e", *folder.glob("*.tar.gz"), scratch)
    for project in (*scratch.iterdir(), ROOT / "examples" / "eclipse"):
        run(*build, "wheel", cwd=project)
    return folder


@pytest.fixture(scope="module")
def running_arcade(dist, tmp_path_factory):
    """The lock file only limits the versions: pip installs what the wheels ask for."""
    home = tmp_path_factory.mktemp("host")
    run(os.environ.get("TEST_PYTHON", sys.executable), "-m", "venv", "--without-pip", home / "venv")
    pip = [sys.executable, "-m", "pip", "--python", home / "venv", "install", "--no-compile"]
    run(*pip, "-c", ROOT / "requirements" / "run.lock", *dist.glob("*.whl"))
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(home)
        patch.delenv("PYTHONPATH", raising=False)
        arcade = Arcade(home, program=next(home.glob("venv/*/fliperama*")))
        arcade.start()
    yield arcade
    arcade.stop()
