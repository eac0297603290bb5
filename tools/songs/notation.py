"""Reads the text that scores are written in.

A pattern has one character a step and a space after each bar. `.` rests, `-` holds, `x` strikes
and `o` strikes softly. A digit plays one note of the chord, counted upward from the root at 0.

A melody is notes with their lengths in steps, as in `F#5:3`. `r:4` rests and `|` ends a bar.
"""

import re
from collections.abc import Iterator

from tools.songs.score import STEPS_PER_BAR

LETTERS = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}
QUALITIES = {
    "": (0, 4, 7),
    "m": (0, 3, 7),
    "7": (0, 4, 7, 10),
    "m7": (0, 3, 7, 10),
    "maj7": (0, 4, 7, 11),
    "m7b5": (0, 3, 6, 10),
    "m9": (0, 3, 7, 10, 14),
    "sus": (0, 5, 7),
}


def pitch_class(name: str) -> tuple[int, str]:
    """The semitones above C that `name` starts with, and the rest of it."""
    accidental = {"#": 1, "b": -1}.get(name[1:2], 0)
    return LETTERS[name[0]] + accidental, name[1 + abs(accidental) :]


def chord(name: str) -> tuple[int, ...]:
    """A chord's notes in semitones above C, root first."""
    root, quality = pitch_class(name)
    return tuple(root + interval for interval in QUALITIES[quality])


def pattern(text: str, steps: int) -> Iterator[tuple[int, int, str]]:
    """The step, length and character of each stroke, repeated to fill `steps`."""
    bars = text.split()
    if any(len(bar) != STEPS_PER_BAR for bar in bars):
        raise ValueError(f"Give every bar {STEPS_PER_BAR} steps: {text}")
    line = "".join(bars)
    for stroke in re.finditer(r"[^.-]-*", (line * (steps // len(line) + 1))[:steps]):
        yield stroke.start(), len(stroke[0]), stroke[0][0]


def melody(text: str, steps: int) -> Iterator[tuple[int, int, int]]:
    """The step, length and MIDI pitch of each note, repeated to fill `steps`."""
    bars = text.split("|")
    for index in range(steps // STEPS_PER_BAR):
        bar = bars[index % len(bars)]
        step = index * STEPS_PER_BAR
        for name, length in (note.split(":") for note in bar.split()):
            if name != "r":
                semitones, octave = pitch_class(name)
                yield step, int(length), semitones + 12 * (int(octave) + 1)
            step += int(length)
        if step != (index + 1) * STEPS_PER_BAR:
            raise ValueError(f"Give every bar {STEPS_PER_BAR} steps: {bar}")
