"""What the files in `deploy/` promise. No Docker engine is needed, and none is used."""

import os
import subprocess

import pytest
import yaml

from fliperama.boot.config import PARTS
from fliperama.contracts.operations import SERVICES
from tools.cluster.processes import find_program
from tools.cluster.servers import DEPLOY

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
        assert all(volume.endswith(":ro") for volume in spec["volumes"])
    created = (DEPLOY / "databases.sql").read_text(encoding="utf-8")
    assert all(f"fliperama_{service};" in created for service in SERVICES)


def test_no_secret_is_written_down_and_every_mounted_file_exists():
    for spec in CONTAINERS.values():
        names = spec.get("environment", {})
        assert not any(name.endswith(("PASSWORD", "KEY", "TOKEN")) for name in names)
        mounted = [volume.split(":")[0] for volume in spec["volumes"] if volume.startswith("./")]
        assert all((DEPLOY / name).is_file() for name in mounted)


@pytest.mark.cluster
def test_caddy_accepts_its_file_with_the_variables_that_compose_gives(tmp_path):
    variables = CONTAINERS["caddy"]["environment"] | {"FLIPERAMA_SITE": "http://localhost"}
    variables |= {"XDG_DATA_HOME": str(tmp_path), "XDG_CONFIG_HOME": str(tmp_path)}
    command = [find_program("caddy", "caddy"), "validate", "--config", DEPLOY / "Caddyfile"]
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
