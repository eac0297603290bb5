"""What `scripts/run` says when the real pip cannot install the lock, from an index of our own."""

import os
import socket
import sys
import zipfile
from pathlib import Path

import environment
import pytest
from packaging.requirements import Requirement

LOCKS = [environment.ROOT / "requirements" / name for name in ("run.lock", "dev.lock")]


@pytest.fixture
def complaint(tmp_path, monkeypatch):
    (tmp_path / "requirements").mkdir()
    (tmp_path / "pyproject.toml").touch()
    for name, value in {"ROOT": tmp_path, "VENV": tmp_path, "PYTHON": Path(sys.executable)}.items():
        monkeypatch.setattr(environment, name, value)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))

    def complaint(*pins):
        (tmp_path / "requirements" / "run.lock").write_text("\n".join(pins))
        with pytest.raises(SystemExit) as stopped:
            environment.prepare("run")
        return str(stopped.value)

    return complaint


def test_each_package_with_no_wheel_for_this_system_is_named(complaint, tmp_path, monkeypatch):
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setattr(environment, "PLATFORM", "print('3.13.1 win-arm64')")
    for name in ("first", "second"):
        zipfile.ZipFile(tmp_path / f"{name}-1.0-cp311-abi3-win_amd64.whl", "w").close()
    said = complaint("first==1.0", "pytest", "second==1.0 ; os_name != ''", "no==1 ; os_name == ''")
    assert "Cannot install first==1.0, second==1.0: " in said
    assert "no build for Python 3.13.1 on win-arm64.\nInstall the x64" in said


def test_an_index_that_is_out_of_reach_is_not_blamed_on_a_package(complaint, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("PIP_INDEX_URL", f"http://127.0.0.1:{deaf.getsockname()[1]}/")
        monkeypatch.setenv("PIP_RETRIES", "0")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        assert "Check the network" in complaint("first==1.0")


@pytest.mark.parametrize("lock", LOCKS, ids=lambda lock: lock.name)
def test_an_intel_mac_gets_the_last_versions_that_have_wheels_for_it(lock):
    intel_mac = {"sys_platform": "darwin", "platform_machine": "x86_64"}
    pins = map(Requirement, lock.read_text().splitlines())
    chosen = [
        (p.name, str(p.specifier)) for p in pins if not p.marker or p.marker.evaluate(intel_mac)
    ]
    assert [pin for pin in chosen if pin[0] in ("argon2-cffi-bindings", "cryptography")] == [
        ("argon2-cffi-bindings", "==25.1.0"),
        ("cryptography", "==48.0.1"),
    ]
