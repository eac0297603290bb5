"""What the files in `deploy/` promise. No Docker engine is needed, and none is used."""

import os
import re
import subprocess

import httpx
import pytest
import yaml

from fliperama.boot.config import PARTS
from fliperama.contracts.health import SERVICES
from tools.cluster.processes import find_program, free_port
from tools.cluster.servers import DEPLOY, Nats

CONTAINERS = yaml.safe_load((DEPLOY / "compose.yaml").read_text(encoding="utf-8"))["services"]


def test_only_caddy_publishes_ports():
    assert [name for name, spec in CONTAINERS.items() if "ports" in spec] == ["caddy"]
    assert not any("network_mode" in spec for spec in CONTAINERS.values())


def test_every_service_runs_alone_with_a_database_and_can_be_scaled():
    for part in PARTS:
        spec = CONTAINERS[part]
        assert spec["command"] == f"serve --only {part}"
        assert spec.get("deploy", {}).get("replicas") == {"web": 2, "matches": 2}.get(part)
        assert "container_name" not in spec
        written = [volume for volume in spec["volumes"] if not volume.endswith(":ro")]
        assert written == (["backups:/data"] if part == "accounts" else [])
    created = (DEPLOY / "databases.sql").read_text(encoding="utf-8")
    assert all(f"fliperama_{service};" in created for service in SERVICES)


def test_only_the_arcades_image_decides_who_owns_a_volume_that_it_shares():
    mounts = [
        (spec["image"], *m.split(":")) for spec in CONTAINERS.values() for m in spec["volumes"]
    ]
    ours = {
        name: path for image, name, path, *_ in mounts if image == "fliperama" and "/" not in name
    }
    owned = re.search(r"install -d -o fliperama (.*)", (DEPLOY / "Dockerfile").read_text())[1]
    assert set(ours.values()) <= set(owned.split())
    others = [flags for image, name, _, *flags in mounts if image != "fliperama" and name in ours]
    assert others == [["ro,nocopy"]] * 3


@pytest.mark.cluster
def test_nats_writes_through_to_the_disk_by_its_setting_or_else_by_the_file_system(tmp_path):
    nats, port = Nats(tmp_path), free_port()
    nats._command += ["--http_port", str(port)]
    (tmp_path / "nats").mkdir()
    (older := tmp_path / "nats" / "older").touch()
    nats.start()
    try:
        report = httpx.get(f"http://127.0.0.1:{port}/varz", trust_env=False).json()
    finally:
        nats.stop()
    if not report["version"].startswith("2.9."):
        assert report["jetstream"]["config"]["sync_always"]
        return
    listing = ["lsattr", "-d", older, tmp_path / "nats" / "jetstream"]
    lines = subprocess.run(listing, capture_output=True, text=True).stdout.splitlines()
    is_synchronous = ["S" in line.split()[0] for line in lines] == [True, True]
    assert is_synchronous != bool(nats.warning)  # A file system such as tmpfs has no attribute S.


def test_no_secret_is_written_down_and_every_mounted_file_exists():
    for spec in CONTAINERS.values():
        names = spec.get("environment", {})
        assert not any(name.endswith(("PASSWORD", "KEY", "TOKEN")) for name in names)
    volumes = [volume for spec in CONTAINERS.values() for volume in spec["volumes"]]
    mounted = [volume.split(":")[0] for volume in volumes if volume.startswith("./")]
    assert {(DEPLOY / name).is_file() for name in mounted} == {True}


@pytest.mark.cluster
def test_caddy_accepts_its_file_with_the_variables_that_compose_gives(tmp_path):
    variables = CONTAINERS["caddy"]["environment"] | {"FLIPERAMA_SITE": "http://localhost"}
    variables |= {"XDG_DATA_HOME": str(tmp_path), "XDG_CONFIG_HOME": str(tmp_path)}
    command = [find_program("caddy", "caddy"), "validate", "--config", DEPLOY / "Caddyfile"]
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
