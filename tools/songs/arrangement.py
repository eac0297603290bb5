"""Turns a score into the list of sounds that both the mix and the charts are made from."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from tools.songs import notation
from tools.songs.score import STEPS_PER_BAR, STEPS_PER_BEAT, Section, Song

MELODIES = {"lead", "bell"}
# The MIDI pitch at the bottom of the octave in which each voice finds the chord's root.
REGISTERS = {"bass": 28, "arp": 53, "stab": 57, "pad": 55}
# The voices with a sharp attack that stand in front. Only these may carry a charted note.
STRUCK = {"kick", "snare", "tom", "bass", "arp", "stab", "lead", "bell", "impact"}
STRUCK |= {"rim", "surdo", "tamborim", "agogo"}


@dataclass(frozen=True)
class Sound:
    voice: str
    step: int
    steps: int = 1
    pitch: int = 0
    level: float = 1
    brightness: float = 1


def arrange(song: Song) -> list[Sound]:
    played = [
        replace(sound, step=start + sound.step)
        for start, section in song.timeline()
        for sound in play_section(section)
    ]
    band = [stop_for_attacks(song, sound) for sound in played if not song.is_stopped(sound.step)]
    return [*band, *transitions(song), *ending(song)]


def play_section(section: Section) -> Iterator[Sound]:
    first, last = section.brightness
    for voice, text in section.parts.items():
        for sound in play_part(voice, text, section):
            # Tenths are fine enough, and let the synth reuse notes that it has rendered.
            brightness = round(first + (last - first) * sound.step / section.steps, 1)
            yield replace(sound, brightness=brightness)


def play_part(voice: str, text: str, section: Section) -> Iterator[Sound]:
    if voice in MELODIES:
        for step, steps, pitch in notation.melody(text, section.steps):
            yield Sound(voice, step, steps, pitch)
        return
    chords = section.chords.split()
    for step, steps, stroke in notation.pattern(text, section.steps):
        for pitch in pitches(voice, stroke, chords[step // STEPS_PER_BAR]):
            yield Sound(voice, step, steps, pitch, 0.55 if stroke == "o" else 1)


def pitches(voice: str, stroke: str, chord: str) -> list[int]:
    if voice not in REGISTERS:
        return [int(stroke) if stroke.isdigit() else 0]
    floor = REGISTERS[voice]
    notes = notation.chord(chord)
    if not stroke.isdigit():
        # Folding every chord into one octave keeps the voices from leaping between chords.
        return [floor + (note - floor) % 12 for note in notes]
    octave, degree = divmod(int(stroke), 3)
    return [floor + (notes[0] - floor) % 12 + notes[degree] - notes[0] + 12 * octave]


def stop_for_attacks(song: Song, sound: Sound) -> Sound:
    gaps = [attack - sound.step for attack in song.attack_steps if attack > sound.step]
    return replace(sound, steps=min([sound.steps, *gaps]))


def transitions(song: Song) -> Iterator[Sound]:
    """Risers and crashes between sections, and the boss's blows."""
    chords = [chord for section in song.sections for chord in section.chords.split()]
    for start, section in song.timeline()[1:]:
        bars = {"chorus": 4, "finale": 2}.get(section.name, 1)
        yield Sound("riser", start - bars * STEPS_PER_BAR, bars * STEPS_PER_BAR)
    crashes = {start // STEPS_PER_BAR for start, _ in song.timeline()[1:]}
    crashes |= {*song.attack_bars, *(first for first, _ in song.danger_bars)}
    for bar in sorted(crashes):
        yield Sound("crash", bar * STEPS_PER_BAR)
    for step in song.attack_steps:
        yield Sound("impact", step)
        for pitch in pitches("stab", "x", chords[step // STEPS_PER_BAR]):
            yield Sound("stab", step, STEPS_PER_BEAT - 1, pitch, 1.5)


def ending(song: Song) -> Iterator[Sound]:
    for voice, stroke in (
        ("kick", "x"),
        ("crash", "x"),
        ("bass", "0"),
        ("stab", "x"),
        ("pad", "x"),
    ):
        for pitch in pitches(voice, stroke, song.last_chord):
            yield Sound(voice, song.steps, 14, pitch)
