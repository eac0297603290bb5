"""The configuration of one process. It reaches Django's settings as `FLIPERAMA_*` variables."""

import os
import socket
from dataclasses import dataclass, field
from pathlib import Path

from platformdirs import user_data_path

from fliperama.contracts.health import SERVICES

PARTS = ("web", *SERVICES)
DEFAULT_DATA_DIR = user_data_path("fliperama", appauthor=False)
DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 8000


@dataclass(frozen=True)
class Config:
    data_dir: Path
    host: str
    port: int
    public_url: str
    parts: tuple[str, ...]
    """The services that the process runs, which may include "web"."""
    secret_key: str
    database_url: str = ""
    """`{service}` in it stands for the service's name. Without a URL, the database is SQLite."""
    nats_url: str = ""
    advertise: str = ""
    """The host at which Caddy reaches this process, if that is not `host`."""
    serves_tls: bool = field(default=False, kw_only=True)
    """Whether this process ends HTTPS itself, with no proxy in front."""

    @property
    def has_database(self) -> bool:
        return not (self.nats_url and self.parts == ("web",))

    @property
    def own_database_url(self) -> str:
        return self.database_url.replace("{service}", "_".join(p for p in self.parts if p != "web"))

    @property
    def node_address(self) -> str:
        if not self.nats_url:
            return "local"
        host = self.advertise or self.host
        if host in ("0.0.0.0", "::"):
            host = socket.gethostname()
        return f"[{host}]:{self.port}" if ":" in host else f"{host}:{self.port}"

    @classmethod
    def from_environment(cls) -> "Config":
        get = os.environ.get
        return cls(
            data_dir=Path(get("FLIPERAMA_DATA_DIR") or DEFAULT_DATA_DIR),
            host=get("FLIPERAMA_HOST") or DEFAULT_HOST,
            port=int(get("FLIPERAMA_PORT") or DEFAULT_PORT),
            public_url=get("FLIPERAMA_PUBLIC_URL", ""),
            parts=tuple((get("FLIPERAMA_ONLY") or ",".join(PARTS)).split(",")),
            secret_key=get("FLIPERAMA_SECRET_KEY", ""),
            database_url=get("FLIPERAMA_DATABASE_URL", ""),
            nats_url=get("FLIPERAMA_NATS_URL", ""),
            advertise=get("FLIPERAMA_ADVERTISE", ""),
            serves_tls=bool(get("FLIPERAMA_SERVES_TLS")),
        )

    def export(self) -> None:
        os.environ.update(
            FLIPERAMA_DATA_DIR=str(self.data_dir),
            FLIPERAMA_HOST=self.host,
            FLIPERAMA_PORT=str(self.port),
            FLIPERAMA_PUBLIC_URL=self.public_url,
            FLIPERAMA_ONLY=",".join(self.parts),
            FLIPERAMA_SECRET_KEY=self.secret_key,
            FLIPERAMA_DATABASE_URL=self.database_url,
            FLIPERAMA_NATS_URL=self.nats_url,
            FLIPERAMA_ADVERTISE=self.advertise,
            FLIPERAMA_SERVES_TLS="1" if self.serves_tls else "",
            DJANGO_SETTINGS_MODULE="fliperama.boot.settings",
        )


def whole_number(variable: str, default: int) -> int:
    """Read an environment variable that must be a positive integer."""
    text = os.environ.get(variable, "").strip() or str(default)
    if not (text.isdecimal() and 0 < int(text) < 10**9):
        raise SystemExit(f"Error: {variable} must be a whole number above 0, not {text!r}.")
    return int(text)


def one_of(variable: str, choices: list[str]) -> str:
    """Read an environment variable that must be one of `choices`. The first is the default."""
    text = os.environ.get(variable, "").strip().lower() or choices[0]
    if text not in choices:
        raise SystemExit(f"Error: {variable} must be one of {', '.join(choices)}, not {text!r}.")
    return text
