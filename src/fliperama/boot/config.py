"""What one process is asked to do. It reaches Django's settings as `FLIPERAMA_*` variables."""

import os
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_data_path

PARTS = ("web", "accounts", "lobby", "matches", "tournaments", "stats", "chat")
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
    secret_key: str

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
        )

    def export(self) -> None:
        os.environ.update(
            FLIPERAMA_DATA_DIR=str(self.data_dir),
            FLIPERAMA_HOST=self.host,
            FLIPERAMA_PORT=str(self.port),
            FLIPERAMA_PUBLIC_URL=self.public_url,
            FLIPERAMA_ONLY=",".join(self.parts),
            FLIPERAMA_SECRET_KEY=self.secret_key,
            DJANGO_SETTINGS_MODULE="fliperama.boot.settings",
        )


def whole_number(variable: str, default: int) -> int:
    text = os.environ.get(variable, "").strip() or str(default)
    if not (text.isdecimal() and 0 < int(text) < 10**9):
        raise SystemExit(f"Error: {variable} must be a whole number above 0, not {text!r}.")
    return int(text)


def one_of(variable: str, choices: list[str]) -> str:
    """The first choice is the default."""
    text = os.environ.get(variable, "").strip().lower() or choices[0]
    if text not in choices:
        raise SystemExit(f"Error: {variable} must be one of {', '.join(choices)}, not {text!r}.")
    return text
