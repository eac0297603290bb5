"""Accounts and API clients for programs, made as a host would make them."""

import subprocess
import sys
from collections.abc import Sequence
from typing import Any

from bench.arcade import Arcade


def add_bots(arcade: Arcade, names: Sequence[str]) -> list[str]:
    """Returns their tokens."""
    return [line.split("\t")[1] for line in _user(arcade, "add-bot", *names).splitlines()]


def add_person(arcade: Arcade, name: str, role: str) -> str:
    """Returns a token."""
    _user(arcade, "add", name, f"{name}@example.org", "--role", role)
    return _user(arcade, "token", name).strip()


def client_options(arcade: Arcade, token: str) -> dict[str, Any]:
    """For either of httpx's clients."""
    return {
        "base_url": f"{arcade.url}/api/v1",
        "headers": {"Authorization": f"Bearer {token}"},
        "timeout": 60,
        "trust_env": False,
        "verify": False,  # There is no TLS on loopback, and loading the certificates takes a while.
    }


def _user(arcade: Arcade, *words: str) -> str:
    command = [
        sys.executable,
        "-m",
        "fliperama",
        "user",
        *words,
        "--data-dir",
        str(arcade.data_dir),
    ]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout
