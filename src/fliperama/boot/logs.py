"""Formats log lines, as JSON or as plain text for a terminal, with secrets removed."""

import json
import logging
import os
import re
import sys
import time
from datetime import UTC, datetime
from random import getrandbits
from typing import Any

from fliperama.boot.asgi_types import AsgiMessage, Scope, Send
from fliperama.boot.config import Config, one_of
from fliperama.bus import tracing

SECRETS = [
    re.compile(r"(/accounts/(?:confirm|invitation|reset|screen|setup)/)[^\s\"']+"),
    re.compile(r"(://)[^\s/]+(?=@)"),
    re.compile(r"(\bBearer\s+)[^\s\"']+", re.IGNORECASE),
    re.compile(r"((?:ticket|token|password\d?|fliperama_login|fliperama_csrf)=)[^\s&;\"']+"),
]
SECRET_VARIABLES = ("FLIPERAMA_SECRET_KEY", "FLIPERAMA_MAIL_PASSWORD", "FLIPERAMA_METRICS_TOKEN")
MAX_PATH_LENGTH = 200

access = logging.getLogger("fliperama.access")


def configuration(config: Config) -> dict[str, Any]:
    style = one_of("FLIPERAMA_LOG_FORMAT", ["auto", "json", "text"])
    is_plain = style == "text" or (style == "auto" and sys.stderr.isatty())
    logs_access = one_of("FLIPERAMA_ACCESS_LOG", ["off", "on"]) == "on"
    formatter = (
        {"()": PlainFormatter}
        if is_plain
        else {"()": JsonFormatter, "services": ",".join(config.parts)}
    )
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"lines": formatter},
        "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "lines"}},
        "root": {"handlers": ["console"], "level": "WARNING"},
        "loggers": {
            "django": {"handlers": [], "level": "ERROR"},
            "django.security": {"level": "CRITICAL"},  # The visitor is told, and that is enough.
            access.name: {"level": "INFO" if logs_access else "WARNING"},
        },
    }


class PlainFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        request_id = tracing.request_id.get()
        source = f"{record.name} [{request_id}]" if request_id else record.name
        text = without_secrets(super().format(record))
        return f"{self.formatTime(record)} {record.levelname} {source}: {text}"


class JsonFormatter(logging.Formatter):
    def __init__(self, services: str) -> None:
        super().__init__()
        self._services = services

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "services": self._services,
            "logger": record.name,
            "request_id": tracing.request_id.get(),
            "message": without_secrets(record.getMessage()),
            **getattr(record, "fields", {}),
        }
        if record.exc_info:
            line["traceback"] = without_secrets(self.formatException(record.exc_info))
        return json.dumps(line)


def without_secrets(text: str) -> str:
    for secret in filter(None, map(os.environ.get, SECRET_VARIABLES)):
        text = text.replace(secret, "***")
    for pattern in SECRETS:
        text = pattern.sub(r"\1***", text)
    return text


def traced(scope: Scope, send: Send) -> Send:
    """Give the request a new id, ignoring any from the client, and add it to the response."""
    tracing.request_id.set(request_id := f"{getrandbits(64):016x}")
    began = time.monotonic()

    async def send_with_id(message: AsgiMessage) -> None:
        if message["type"] == "http.response.start":
            message["headers"] = [*message["headers"], (b"x-request-id", request_id.encode())]
            if access.isEnabledFor(logging.INFO):
                _log_access(scope, message["status"], time.monotonic() - began)
        await send(message)

    return send_with_id


def _log_access(scope: Scope, status: int, taken_s: float) -> None:
    path = without_secrets(scope["path"])[:MAX_PATH_LENGTH]
    fields = {"method": scope["method"], "path": path, "status": status}
    fields |= {"client": scope["client"][0], "duration_ms": round(taken_s * 1000, 1)}
    access.info("%s %r %d", scope["method"], path, status, extra={"fields": fields})
