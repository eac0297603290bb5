"""Writes what the game needs of a song: its sections, attacks, dangers, charts and holds."""

import json

from tools.songs import notation
from tools.songs.arrangement import STRUCK, arrange
from tools.songs.score import STEPS_PER_BAR, Song

DIFFICULTIES = ("easy", "medium", "hard", "expert")
ATTACK_CLEARANCE_MS = 260
HASTE_BARS = 4
MIN_HOLD_MS = 400
# A hold ends this long before its sound does, which frees the finger for whatever comes next.
HOLD_RELEASE_MS = 300
# The voices that a hold may follow, in order of preference.
HELD_VOICES = ("lead", "bass")
# The share of its level that a patch must keep for the ear to hear it as held.
MIN_SUSTAIN = 0.7


def strokes(song: Song, difficulty: str) -> dict[int, str]:
    """The chart's character at each step that has a note."""
    return {
        start + step: stroke
        for start, section in song.timeline()
        for step, _, stroke in notation.pattern(section.charts[difficulty], section.steps)
        if is_playable(song, start + step)
    }


def chart(song: Song, difficulty: str) -> list[tuple[int, int]]:
    """Each moment's time in ms, and how many keys it takes."""
    counts = {step: 2 if stroke == "X" else 1 for step, stroke in strokes(song, difficulty).items()}
    counts[song.steps] = 2
    struck = {sound.step for sound in arrange(song) if sound.voice in STRUCK}
    if silent := [divmod(step, STEPS_PER_BAR) for step in counts if step not in struck]:
        raise ValueError(f"{song.id}, {difficulty}: nothing is struck at (bar, step) {silent}")
    return [(song.ms(step), count) for step, count in counts.items()]


def holds(song: Song, difficulty: str) -> list[tuple[int, int]]:
    """Each hold's time and length in ms. One whose sound is too short stays a plain note."""
    ends = sustained_ends(song)
    starts = [step for step, stroke in strokes(song, difficulty).items() if stroke == "h"]
    if unheld := [divmod(step, STEPS_PER_BAR) for step in starts if step not in ends]:
        raise ValueError(f"{song.id}, {difficulty}: nothing sustains at (bar, step) {unheld}")
    spans = [(song.ms(step), song.ms(ends[step]) - HOLD_RELEASE_MS) for step in starts]
    return [(ms, until - ms) for ms, until in spans if until - ms >= MIN_HOLD_MS]


def sustained_ends(song: Song) -> dict[int, int]:
    """For each step at which a sustained sound starts, the step at which it ends."""
    sounds = arrange(song)
    return {
        sound.step: sound.step + sound.steps
        for voice in reversed(HELD_VOICES)
        for sound in sounds
        if sound.voice == voice and song.patches[voice].sustain >= MIN_SUSTAIN
    }


def is_playable(song: Song, step: int) -> bool:
    clear = all(
        abs(song.ms(step) - song.ms(attack)) > ATTACK_CLEARANCE_MS for attack in song.attack_steps
    )
    return clear and step >= song.first_charted_bar * STEPS_PER_BAR and not song.is_stopped(step)


def song_json(song: Song) -> str:
    sheet = {
        "id": song.id,
        "title": song.title,
        "key": song.key,
        "bpm": song.bpm,
        "firstBeatMs": 0,
        "lengthMs": song.length_ms,
        "sections": {section.name: song.ms(start) for start, section in song.timeline()},
        "attacks": [
            (song.ms(step), song.ms((bar + HASTE_BARS) * STEPS_PER_BAR))
            for step, bar in zip(song.attack_steps, song.attack_bars, strict=True)
        ],
        "dangers": [[song.ms(bar * STEPS_PER_BAR) for bar in zone] for zone in song.danger_bars],
        "charts": {difficulty: chart(song, difficulty) for difficulty in DIFFICULTIES},
        "holds": {difficulty: holds(song, difficulty) for difficulty in DIFFICULTIES},
    }
    return json.dumps(sheet, separators=(",", ":")) + "\n"
