"""Finds out whether the reverse proxy is down, by requesting the arcade's public URL."""

import logging
import socket
import ssl
import time
from contextlib import ExitStack, suppress
from hashlib import sha256
from http.client import HTTPException, HTTPResponse
from threading import Thread
from urllib.parse import urlsplit

from django.db import Error as DatabaseError
from django.db import connection

from fliperama.runtime.models import Heartbeat

PROBE_INTERVAL_S = 1.5
PROBE_TIMEOUT_S = 3
MAX_OUTAGE_S = 3600
LOOPBACK = "127.0.0.1"

logger = logging.getLogger(__name__)


class ProxyWatch:
    """Probes the public URL in the background, and keeps `is_down` current.

    A server cannot always reach its own public URL, even while players can. So a failed probe
    counts as an outage only at an address that has responded before, and for `MAX_OUTAGE_S` at
    most. That address is stored, because after a reboot the proxy may be the last to start.
    """

    def __init__(self, public_url: str) -> None:
        self.is_down = True
        """Also true until the first probe has ended."""
        self._url = urlsplit(public_url)
        name = self._url.hostname or LOOPBACK
        # Browsers resolve *.localhost to loopback, but the system's resolver may not.
        self._name = LOOPBACK if name.endswith(".localhost") else name
        # Many routers lack hairpin NAT. Behind those, the proxy is usually on this machine.
        self._hosts = list(dict.fromkeys([self._name, LOOPBACK]))
        self._known_host: str | None = None
        self._has_loaded_known_host = False
        self._failing_since: float | None = None

    def start(self) -> None:
        """Probe on a separate thread, since a wrong address can take long to fail."""
        Thread(target=self._probe_for_ever, name="proxy_watch", daemon=True).start()

    def probe(self) -> None:
        if not self._has_loaded_known_host:
            stored = set(Heartbeat.objects.values_list("service", flat=True))
            self._known_host = next(
                (h for h in self._hosts if self._heartbeat_key(h) in stored), None
            )
            self._has_loaded_known_host = True
        if self._known_host is None:
            self.is_down = False
            if host := next(filter(self._responds, self._hosts), None):
                Heartbeat.objects.get_or_create(service=self._heartbeat_key(host))
                self._known_host = host
        elif any(map(self._responds, dict.fromkeys([self._known_host, *self._hosts]))):
            self.is_down, self._failing_since = False, None
        else:
            self._record_failure(self._known_host)

    def _record_failure(self, host: str) -> None:
        if self._failing_since is None:
            self.is_down, self._failing_since = True, time.monotonic()
            logger.warning("%s does not answer. Deadlines wait for it", self._url.geturl())
        elif time.monotonic() - self._failing_since >= MAX_OUTAGE_S:
            Heartbeat.objects.filter(service=self._heartbeat_key(host)).delete()
            self.is_down, self._failing_since, self._known_host = False, None, None
            logger.warning("%s still does not answer. Deadlines run again", self._url.geturl())

    def _probe_for_ever(self) -> None:
        while True:
            with suppress(DatabaseError):  # The next probe tries again.
                self.probe()
            connection.close()
            time.sleep(PROBE_INTERVAL_S)

    def _responds(self, host: str) -> bool:
        """The public name may ask for a password. Loopback may serve another site, so needs 200."""
        try:
            status = self._status_at(host)
        except (OSError, HTTPException, UnicodeError):
            return False
        return status < 500 if host == self._name else status == 200

    def _status_at(self, host: str) -> int:
        is_secure = self._url.scheme == "https"
        address = host, self._url.port or (443 if is_secure else 80)
        with ExitStack() as stack:
            stream = stack.enter_context(socket.create_connection(address, PROBE_TIMEOUT_S))
            if is_secure:  # Nothing secret is sent, and the certificate may be a private one.
                tls = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
                tls.check_hostname, tls.verify_mode = False, ssl.CERT_NONE
                stream = stack.enter_context(
                    tls.wrap_socket(stream, server_hostname=self._url.hostname)
                )
            site = self._url.netloc.encode("idna")
            stream.sendall(
                b"HEAD /healthz HTTP/1.1\r\nHost: %s\r\nConnection: close\r\n\r\n" % site
            )
            response = stack.enter_context(HTTPResponse(stream, method="HEAD"))
            response.begin()
            return response.status

    def _heartbeat_key(self, host: str) -> str:
        """The key includes this machine's name, since other machines may reach other addresses."""
        route = f"{socket.gethostname()} {host} {self._url.geturl()}"
        return f"proxy.{sha256(route.encode()).hexdigest()[:32]}"
