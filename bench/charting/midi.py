"""Reads when the notes of a standard MIDI file start."""

from collections.abc import Iterator
from io import BytesIO

import numpy as np

META, TEMPO, NOTE_ON = 0xFF, 0x51, 0x90
SYSTEM_EXCLUSIVE = (0xF0, 0xF7)
WITH_ONE_BYTE = (0xC0, 0xD0)
DEFAULT_BEAT_US = 500_000


def note_starts(data: bytes) -> list[tuple[float, int]]:
    """The time in ms and the key of each note, from all tracks."""
    file = BytesIO(data)
    header, *tracks = chunks(file)
    ticks_per_beat = int.from_bytes(header[4:6])
    tempos, notes = {0: DEFAULT_BEAT_US}, []
    for tick, status, body in (event for track in tracks for event in events(track)):
        if status == META and body[0] == TEMPO:
            tempos[tick] = int.from_bytes(body[1:])
        elif status & 0xF0 == NOTE_ON and body[1]:
            notes.append((tick, body[0]))
    ticks = [*sorted(tempos), max([*tempos, *(tick for tick, _ in notes)]) + 1]
    spans_ms = np.diff(ticks) * [tempos[tick] for tick in ticks[:-1]] / ticks_per_beat / 1000
    times_ms = np.append(0, np.cumsum(spans_ms))
    return [(float(np.interp(tick, ticks, times_ms)), key) for tick, key in sorted(notes)]


def chunks(file: BytesIO) -> Iterator[bytes]:
    while file.read(4):
        yield file.read(int.from_bytes(file.read(4)))


def events(track: bytes) -> Iterator[tuple[int, int, bytes]]:
    """The tick, status and data of each event. A meta event's data starts with its type."""
    file, tick, running = BytesIO(track), 0, 0
    while file.tell() < len(track):
        tick += variable_length(file)
        (status,) = file.read(1)
        if status == META:
            yield tick, status, file.read(1) + file.read(variable_length(file))
        elif status in SYSTEM_EXCLUSIVE:
            file.read(variable_length(file))
        else:
            if status < 0x80:  # An event may leave out a status that repeats.
                file.seek(-1, 1)
            else:
                running = status
            yield tick, running, file.read(1 if running & 0xF0 in WITH_ONE_BYTE else 2)


def variable_length(file: BytesIO) -> int:
    value = 0
    while True:
        (byte,) = file.read(1)
        value = value << 7 | byte & 0x7F
        if byte < 0x80:
            return value
