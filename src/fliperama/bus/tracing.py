"""The request id, which links the log lines of one request across the services that it reaches."""

from contextvars import ContextVar

request_id: ContextVar[str] = ContextVar("request_id", default="")
