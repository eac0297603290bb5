"""Serves a song's audio, a piece at a time."""

import asyncio
import re
from collections.abc import AsyncIterator
from http import HTTPStatus

from django.http import HttpResponse, HttpResponseNotModified, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.views.decorators.http import require_safe

from fliperama import bus
from fliperama.bus import blobs
from fliperama.contracts.songs import (
    PIECE_BYTES,
    PIECE_PREFIX,
    AudioFile,
    FindAudio,
    FindFallbackAudio,
)
from fliperama.frontend.visitors import WebRequest

RANGE = re.compile(r"bytes=(\d{1,12})-(\d{0,12})", re.ASCII)
"""What an audio element asks for when it seeks. Any other range gets the whole file."""


@require_safe
def serve(request: WebRequest, digest: str) -> HttpResponseBase:
    if "fallback" not in request.GET:
        return _respond(request, bus.ask(FindAudio(request.actor, digest)), digest)
    fallback = bus.ask(FindFallbackAudio(request.actor, digest))
    if fallback.audio is None:
        status = HTTPStatus.ACCEPTED if fallback.is_pending else HTTPStatus.UNPROCESSABLE_ENTITY
        return HttpResponse(status=status, headers={"Cache-Control": "no-store"})
    # A copy that is made again may differ, so it is tagged by its own content.
    return _respond(request, fallback.audio, fallback.audio.pieces[0])


def _respond(request: WebRequest, audio: AudioFile, tag: str) -> HttpResponseBase:
    # A browser may keep the audio, but must ask each time whether it is still theirs to hear.
    headers = {"ETag": f'"{tag}"', "Cache-Control": "private, no-cache"}
    if request.headers.get("If-None-Match") == headers["ETag"]:
        return HttpResponseNotModified(headers=headers)
    asked = RANGE.fullmatch(request.headers.get("Range", ""))
    first = int(asked[1]) if asked else 0
    end = min(int(asked[2]) + 1, audio.size) if asked and asked[2] else audio.size
    if first >= end:
        return HttpResponse(status=416, headers={"Content-Range": f"bytes */{audio.size}"})
    headers |= {"Content-Length": str(end - first), "Accept-Ranges": "bytes"}
    if asked:
        headers["Content-Range"] = f"bytes {first}-{end - 1}/{audio.size}"
    stream = _bytes_of(audio, first, end)
    return StreamingHttpResponse(stream, audio.media_type, 206 if asked else 200, headers=headers)


async def _bytes_of(audio: AudioFile, first: int, end: int) -> AsyncIterator[bytes]:
    """Django would read a synchronous stream to its end before it sent any of it."""
    for start in range(first - first % PIECE_BYTES, end, PIECE_BYTES):
        piece = await asyncio.to_thread(blobs.get, audio.pieces[start // PIECE_BYTES])
        yield piece[len(PIECE_PREFIX) :][max(0, first - start) : end - start]
