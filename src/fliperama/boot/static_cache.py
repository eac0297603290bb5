"""Serves small static files from memory. ServeStatic starts a thread for each that it reads."""

from pathlib import Path
from typing import cast

from servestatic import ServeStaticASGI
from servestatic.responders import StaticFile

from fliperama.boot.asgi_types import AsgiApp, Receive, Scope, Send

MAX_FILE_BYTES = 256 * 1024
MAX_TOTAL_BYTES = 8 * 1024 * 1024
RANGES_AND_CONDITIONS = frozenset({b"range", b"if-none-match", b"if-modified-since"})

Headers = list[tuple[bytes, bytes]]


class StaticCache:
    """Answers a plain GET of a small file under `prefix`, and passes everything else on.

    ServeStatic still chooses the encoding and the headers.
    """

    def __init__(self, files: ServeStaticASGI, prefix: str) -> None:
        self._fallback = cast(AsgiApp, files)
        self._files: dict[str, StaticFile] = {}
        self._responses: dict[str, tuple[Headers, bytes]] = {}
        """Keyed by the path on disk, of which a file has one for each encoding."""
        free_bytes = MAX_TOTAL_BYTES
        for url, file in files.files.items():
            if url.startswith(prefix) and isinstance(file, StaticFile):
                sizes = [Path(path).stat().st_size for _, path, _ in file.alternatives]
                if max(sizes) <= MAX_FILE_BYTES and sum(sizes) <= free_bytes:
                    free_bytes -= sum(sizes)
                    self._load(url, file)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        file = self._files.get(scope["path"])
        asked = dict(scope["headers"]) if file else {}
        if not (file and scope["method"] == "GET" and RANGES_AND_CONDITIONS.isdisjoint(asked)):
            await self._fallback(scope, receive, send)
            return
        accepted = asked.get(b"accept-encoding", b"").decode("latin-1")
        path, _ = file.get_path_and_headers({"HTTP_ACCEPT_ENCODING": accepted})
        headers, body = self._responses[path]
        await send({"type": "http.response.start", "status": 200, "headers": headers.copy()})
        await send({"type": "http.response.body", "body": body})

    def _load(self, url: str, file: StaticFile) -> None:
        self._files[url] = file
        for _, path, headers in file.alternatives:
            encoded = [
                (name.lower().encode(), value.encode("latin-1"))
                for name, value in headers
                if value is not None
            ]
            self._responses[path] = encoded, Path(path).read_bytes()
