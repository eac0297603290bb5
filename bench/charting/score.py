"""Composes a song from its style and a seed, and says when each note is played."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle
from random import Random

import numpy as np

from bench.charting.songs import STYLES, Song, Style
from tools.songs.audio import Audio

RING_OUT_S = 2
BARS_PER_SECTION = 4
FORM = ("verse", "chorus", "break", "chorus", "verse", "verse", "chorus")
LEVELS = {"intro": 0.7, "verse": 0.75, "chorus": 1, "break": 0.55}
QUIET = 0.1
PARTS = {
    "intro": ("hat", "chords"),
    "verse": ("kick", "snare", "hat", "bass", "chords"),
    "chorus": ("kick", "snare", "hat", "bass", "chords", "tune"),
    "break": ("chords", "tune"),
}
TUNES = "x---x-x---x-.... ..x-x--x--x----- x-----x-x-x-x--- ....x-x-x-----.. x-------........"
FILLS = ("x.xxx.xx", "x..x..x.", "xxxxx.x.", "..x.x.x.")
PROGRESSIONS = ((0, 8, 3, 10), (0, 0, 5, 7), (0, 10, 8, 7), (0, 3, 5, 5))
PENTATONIC = (0, 3, 5, 7, 10, 12)


@dataclass(frozen=True)
class WrittenNote:
    part: str
    step: int
    steps: int
    pitch: int
    level: float
    is_soft: bool


@dataclass(frozen=True)
class PlayedNote:
    note: WrittenNote
    at_s: float
    held_s: float


@dataclass(frozen=True)
class Score:
    notes: list[PlayedNote]
    bpm: float
    """The mean tempo, if the tempo drifts."""
    length_s: float

    @property
    def onsets_ms(self) -> Audio:
        """A pad swells, so it is not an onset."""
        return np.unique([1000 * each.at_s for each in self.notes if each.note.part != "pad"])


def compose(song: Song) -> Score:
    dice, style = Random(song.name), STYLES[song.style]
    lead_in_s = dice.uniform(0.05, 2.5)
    bar_steps = len(style.kick.split()[0])
    bars = int((song.seconds - lead_in_s - RING_OUT_S) * song.bpm / 60 * 4 / bar_steps)
    beats_s = lead_in_s + beat_times(song, bars * bar_steps // 4 + 8, dice)

    def time_of(step: int) -> float:
        pair = 2 * style.swung_steps
        within = np.interp(step % pair, (0, pair / 2, pair), (0, song.swing * pair, pair))
        return float(np.interp((step // pair * pair + within) / 4, range(len(beats_s)), beats_s))

    notes = []
    for note in write(song, bars, bar_steps, dice):
        start_s, end_s = time_of(note.step), time_of(note.step + note.steps)
        notes.append(
            PlayedNote(note, max(0, dice.gauss(start_s, song.jitter_ms / 1000)), end_s - start_s)
        )
    last_s = time_of(bars * bar_steps)
    bpm = 60 * bars * bar_steps / 4 / (last_s - lead_in_s)
    return Score(notes, bpm, max(song.seconds, last_s + RING_OUT_S))


def beat_times(song: Song, count: int, dice: Random) -> Audio:
    beats = np.arange(count)
    waves = [np.sin(2 * np.pi * (beats / dice.uniform(n, 2 * n) + dice.random())) for n in (20, 60)]
    tempos = song.bpm * (1 + song.ramp * (beats / count - 0.5) + song.wander * sum(waves) / 1.5)
    return np.concatenate([[0], np.cumsum(60 / tempos)])


def write(song: Song, bars: int, bar_steps: int, dice: Random) -> Iterator[WrittenNote]:
    style, key = STYLES[song.style], dice.randrange(38, 45)
    grooves = {section: groove(style, section, bar_steps, dice) for section in PARTS}
    roots = {section: dice.choice(PROGRESSIONS) for section in PARTS}
    form, section = cycle(FORM), "intro"
    for bar in range(bars):
        place = bar % BARS_PER_SECTION
        section = next(form) if bar and not place else section
        lines = grooves[section][place % 2]
        if place == 0 and section != "intro":
            lines = lines | {"crash": "x"}
        if place == BARS_PER_SECTION - 1:
            lines = turnaround(lines, song, bar_steps, dice)
        is_quiet = section == "intro" and song.is_quiet_at_first
        if is_quiet:
            lines = {part: lines[part] for part in ("chords", "pad")}
        for part, line in lines.items():
            for found in re.finditer("[xo]-*", line):
                pitch = key + roots[section][place]
                if part == "tune":
                    pitch = key + 24 + dice.choice(PENTATONIC)
                elif part == "tom":
                    pitch = (bar_steps - found.start()) // 3
                level = (QUIET if is_quiet else LEVELS[section]) * dice.uniform(0.8, 1)
                step = bar * bar_steps + found.start()
                yield WrittenNote(part, step, len(found[0]), pitch, level, found[0][0] == "o")
    for part in ("kick", "crash", "bass", "chords"):
        yield WrittenNote(part, bars * bar_steps, 4, key, 1, is_soft=False)


def groove(style: Style, section: str, bar_steps: int, dice: Random) -> list[dict[str, str]]:
    """Two bars that alternate."""
    choices = {part: getattr(style, part, TUNES).split() for part in PARTS[section]}
    return [
        {part: dice.choice(lines)[:bar_steps] for part, lines in choices.items()}
        | {"pad": "x".ljust(bar_steps, "-")}
        for _ in range(2)
    ]


def turnaround(lines: dict[str, str], song: Song, bar_steps: int, dice: Random) -> dict[str, str]:
    """Ends a section with a dead stop or a drum fill."""
    if dice.random() < 0.3:
        return {part: line[:6] for part, line in lines.items()}
    drums = {part: line[:-8] for part, line in lines.items() if part in ("snare", "hat")}
    fill = dice.choice(FILLS) if song.swing == 0.5 else FILLS[-1]
    return lines | drums | {"tom": fill.rjust(bar_steps, ".")}
