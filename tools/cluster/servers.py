"""PostgreSQL and NATS, each in a folder of its own and on loopback only."""

import os
import secrets
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import psycopg
from psycopg import sql

from tools.cluster.processes import Process, find_program, free_port, is_listening

DEPLOY = Path(__file__).parents[2] / "deploy"


class Postgres(Process):
    """It will not run as root. Then it runs as `postgres`, who must be able to reach `folder`."""

    def __init__(self, folder: Path) -> None:
        self.port, self._password = free_port(), secret(folder / "postgres.password")
        data, user = folder / "postgres" / "data", "postgres" if os.geteuid() == 0 else None
        if not data.exists():
            _initialise(data, self._password, user)
        options = {
            "listen_addresses": "127.0.0.1",
            "unix_socket_directories": "",
            "max_connections": 300,
        }
        command = [_postgres_program("postgres"), "-D", data, "-p", self.port]
        command += [f"--{name}={value}" for name, value in options.items()]
        super().__init__(folder / "postgres.log", command, self._answers, user=user)

    def url(self, database: str) -> str:
        return f"postgresql://fliperama:{self._password}@127.0.0.1:{self.port}/{database}"

    def create(self, *databases: str) -> None:
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            for name in databases:
                with suppress(psycopg.errors.DuplicateDatabase):
                    connection.execute(sql.SQL("CREATE DATABASE {}").format(sql.Identifier(name)))

    def _answers(self) -> bool:
        with suppress(psycopg.OperationalError), psycopg.connect(self.url("postgres")):
            return True
        return False


class Nats(Process):
    def __init__(self, folder: Path) -> None:
        port, token = free_port(), secret(folder / "nats.token")
        self.url = f"nats://{token}@127.0.0.1:{port}"
        find_program("nats-server", "nats-server")
        command = ["sh", DEPLOY / "nats.sh", folder / "nats", "--addr", "127.0.0.1", "--port", port]
        variables = {"NATS_TOKEN": token}
        super().__init__(folder / "nats.log", command, lambda: is_listening(port), variables)

    @property
    def warning(self) -> str:
        """What `nats.sh` said at the latest start, if writes may not wait for the disk."""
        said = self.log.read_text(encoding="utf-8").rpartition("Starting nats-server")[0]
        return next((line for line in said.splitlines()[-2:] if line.startswith("Warning:")), "")


def secret(path: Path) -> str:
    """It begins with a letter, or NATS would read it as a number."""
    if not path.exists():
        path.touch(mode=0o600)
        path.write_text("s" + secrets.token_hex(32))
    return path.read_text()


def _postgres_program(name: str) -> str:
    versions = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    return find_program(name, "postgresql", *versions)


def _initialise(data: Path, password: str, user: str | None) -> None:
    data.parent.mkdir(mode=0o700, exist_ok=True)
    (password_file := data.with_name("password")).write_text(password)
    if user:
        shutil.chown(data.parent, user)
    command = [_postgres_program("initdb"), "--no-sync", "--encoding=UTF8", "--locale=C.UTF-8"]
    command += [
        "--auth=scram-sha-256",
        "--username=fliperama",
        f"--pwfile={password_file}",
        str(data),
    ]
    done = subprocess.run(command, user=user, cwd="/", capture_output=True, text=True)
    password_file.unlink()
    if done.returncode:
        raise RuntimeError(f"PostgreSQL could not be set up in {data}:\n{done.stderr}")
