"""Reads when the notes of a standard MIDI file start."""

from io import BytesIO

import mido


def note_starts(data: bytes) -> list[tuple[float, int]]:
    """The time in ms and the key of each note, from all tracks."""
    ms, notes = 0.0, []
    for message in mido.MidiFile(file=BytesIO(data)):
        ms += 1000 * message.time
        if message.type == "note_on" and message.velocity:
            notes.append((round(ms, 6), message.note))
    return sorted(notes)
