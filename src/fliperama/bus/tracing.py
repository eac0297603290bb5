"""The id that ties together the log lines of one request, in every service that it reaches."""

from contextvars import ContextVar

request_id: ContextVar[str] = ContextVar("request_id", default="")
