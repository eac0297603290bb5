"""Starts the load generator, `load/main.js`, and sends it commands."""

import json
import subprocess
from pathlib import Path
from typing import Any, Self

from bench.capacity import cores

FOLDER = Path(__file__).with_name("load")


class ServerOverloaded(RuntimeError):
    """Players could not get in."""


class LoadGenerator:
    def __enter__(self) -> Self:
        command = ["node", "--max-semi-space-size=32", str(FOLDER / "main.js")]
        self._node = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        cores.pin(self._node.pid, cores.LOAD)
        return self

    def __exit__(self, *_: object) -> None:
        self._node.kill()
        self._node.communicate()

    def order(self, *words: object) -> Any:
        assert self._node.stdin is not None
        assert self._node.stdout is not None
        print(json.dumps(words, default=str), file=self._node.stdin, flush=True)
        for line in self._node.stdout:
            if line.startswith('{"reply"'):  # A peer's client may print, too.
                return json.loads(line)["reply"]
        raise ServerOverloaded(f"The load generator stopped, on the order to {words[0]}")
