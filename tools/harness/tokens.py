"""Accounts and API clients for programs, made as a host would make them."""

import os
import subprocess
import sys
from collections.abc import Sequence
from typing import Any

from tools.cluster import Cluster
from tools.harness.arcade import Arcade


def add_bots(arcade: Arcade | Cluster, names: Sequence[str]) -> list[str]:
    """Returns their tokens."""
    return [line.split("\t")[1] for line in _user(arcade, "add-bot", *names).splitlines()]


def add_person(arcade: Arcade | Cluster, name: str, role: str) -> str:
    """Returns a token."""
    _user(arcade, "add", name, f"{name}@example.org", "--role", role)
    return new_token(arcade, name)


def new_token(arcade: Arcade | Cluster, name: str) -> str:
    return _user(arcade, "token", name).strip()


def client_options(arcade: Arcade | Cluster, token: str) -> dict[str, Any]:
    """For either of httpx's clients."""
    return {
        "base_url": f"{arcade.url}/api/v1",
        "headers": {"Authorization": f"Bearer {token}"},
        "timeout": 60,
        "trust_env": False,
        "verify": False,  # There is no TLS on loopback, and loading the certificates takes a while.
    }


def _user(arcade: Arcade | Cluster, *words: str) -> str:
    if isinstance(arcade, Cluster):
        folder, variables = arcade.folder / "accounts-1", os.environ | arcade.variables
    else:
        folder, variables = arcade.data_dir, None
    command = [sys.executable, "-m", "fliperama", "user", *words, "--data-dir", str(folder)]
    return subprocess.check_output(command, text=True, env=variables)
