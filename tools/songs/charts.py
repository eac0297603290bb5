"""Writes what the game needs to know of a song: its sections, attacks, dangers and charts."""

import json

from tools.songs import notation
from tools.songs.arrangement import STRUCK, arrange
from tools.songs.score import STEPS_PER_BAR, Song

DIFFICULTIES = ("easy", "medium", "hard")
ATTACK_CLEARANCE_MS = 260
HASTE_BARS = 4


def chart(song: Song, difficulty: str) -> list[tuple[int, int]]:
    """Each moment's time in ms, and how many keys it takes."""
    counts = {
        start + step: 2 if stroke == "X" else 1
        for start, section in song.timeline()
        for step, _, stroke in notation.pattern(section.charts[difficulty], section.steps)
        if is_playable(song, start + step)
    }
    counts[song.steps] = 2
    struck = {sound.step for sound in arrange(song) if sound.voice in STRUCK}
    if silent := [divmod(step, STEPS_PER_BAR) for step in counts if step not in struck]:
        raise ValueError(f"{song.id}, {difficulty}: nothing is struck at (bar, step) {silent}")
    return [(song.ms(step), count) for step, count in counts.items()]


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
    }
    return json.dumps(sheet, separators=(",", ":")) + "\n"
