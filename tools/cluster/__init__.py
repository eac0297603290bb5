"""A whole cluster on one machine: Caddy, NATS, PostgreSQL, and a process for each instance."""

import re
import signal
import sys
from collections.abc import Mapping
from contextlib import closing, suppress
from functools import partial
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Self

from fliperama.contracts.health import SERVICES
from fliperama.frontend import assets
from tools.cluster.processes import Process, find_program, free_port
from tools.cluster.servers import DEPLOY, Nats, Postgres, secret

INSTANCES = {"web": 2, **dict.fromkeys(SERVICES, 1), "matches": 2}


class Cluster:
    def __init__(
        self,
        folder: Path,
        port: int = 0,
        instances: Mapping[str, int] = INSTANCES,
        variables: Mapping[str, str] | None = None,
    ) -> None:
        self.folder, self.port = folder, port or free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.postgres, self.nats = Postgres(folder), Nats(folder)
        self.variables = {
            "FLIPERAMA_DATABASE_URL": self.postgres.url("fliperama_{service}"),
            "FLIPERAMA_NATS_URL": self.nats.url,
            "FLIPERAMA_PROXY_ADDRESS": f"127.0.0.1:{self.port}",
            "FLIPERAMA_PUBLIC_URL": self.url,
            "FLIPERAMA_SECRET_KEY": secret(folder / "secret.key"),
            **(variables or {}),
        }
        """What any `fliperama` command needs in order to reach this cluster."""
        self.instances: dict[str, Process] = {}
        """By names such as `matches-2`."""
        self.ports: dict[str, int] = {}
        for service, count in instances.items():
            for _ in range(count):
                self.add(service)
        self.caddy = self._caddy()

    def add(self, service: str) -> Process:
        """A new instance, not yet started."""
        name = f"{service}-{len(self._ports_of(service)) + 1}"
        port = self.ports[name] = free_port()
        command = [sys.executable, "-m", "fliperama", "serve", "--only", service, "--port", port]
        command += ["--data-dir", self.folder / name]
        is_up = partial(is_healthy, port)
        self.instances[name] = Process(self.folder / f"{name}.log", command, is_up, self.variables)
        return self.instances[name]

    @property
    def setup_link(self) -> str:
        """The link that makes the first admin, if `accounts` offered one when it last started."""
        said = self.instances["accounts-1"].log.read_text(encoding="utf-8")
        found = re.search(r"http\S+/setup/\S+", said.rpartition("is open at")[2])
        return found[0] if found else ""

    def start_servers(self) -> None:
        for server in (self.nats, self.postgres):
            if not server.is_running:
                server.start()
        self.postgres.create(*(f"fliperama_{service}" for service in SERVICES))

    def start(self) -> None:
        assets.write_to(self.folder / "files")
        self.start_servers()
        for process in self.instances.values():
            process.launch()
        for process in self.instances.values():
            process.wait_until_up()
        self.caddy.start()

    def stop(self) -> None:
        for process in self.instances.values():
            process.send(signal.SIGCONT)
            process.send(signal.SIGTERM)
        for process in self.instances.values():
            process.wait_until_gone()
        for process in (self.caddy, self.nats, self.postgres):
            process.stop()

    def __enter__(self) -> Self:
        try:
            self.start()
        except BaseException:
            self.stop()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def _ports_of(self, service: str) -> list[int]:
        return [port for name, port in self.ports.items() if name.startswith(f"{service}-")]

    def _caddy(self) -> Process:
        def upstreams(service: str) -> str:
            return "to " + " ".join(f"127.0.0.1:{port}" for port in self._ports_of(service))

        variables = {
            "FLIPERAMA_SITE": f"http://:{self.port}",
            "FLIPERAMA_BIND": "127.0.0.1",
            "FLIPERAMA_STATIC": str(self.folder / "files"),
            "FLIPERAMA_WEB": upstreams("web"),
            "FLIPERAMA_ACCOUNTS": upstreams("accounts"),
            "XDG_DATA_HOME": str(self.folder / "caddy"),
            "XDG_CONFIG_HOME": str(self.folder / "caddy"),
        }
        command = [find_program("caddy", "caddy"), "run", "--config", DEPLOY / "Caddyfile"]
        return Process(
            self.folder / "caddy.log", command, partial(is_healthy, self.port), variables
        )


def is_healthy(port: int) -> bool:
    connection = HTTPConnection("127.0.0.1", port, timeout=2)
    with suppress(OSError, HTTPException), closing(connection):
        connection.request("GET", "/healthz")
        return connection.getresponse().status == 200
    return False
