"""Runs programs against an arcade, each in a process of its own."""

import os
import subprocess
import sys

KEY = "the key of the arcade"


def python(folder, *words, **variables):
    variables = {f"FLIPERAMA_{name.upper()}": value for name, value in variables.items()}
    variables |= {
        "FLIPERAMA_DATA_DIR": str(folder),
        "DJANGO_SETTINGS_MODULE": "fliperama.boot.settings",
    }
    command = [sys.executable, *map(str, words)]
    return subprocess.run(
        command, env=os.environ | variables, capture_output=True, text=True, timeout=120
    )


def succeeds(folder, *words, **variables):
    process = python(folder, "-m", *words, **variables)
    assert (process.returncode, process.stderr) == (0, ""), process.stderr
    return process.stdout


def refusal(folder, *words, **variables):
    process = python(folder, "-m", "fliperama", *words, **variables)
    assert process.returncode == 1
    (line,) = process.stderr.splitlines()
    return line
