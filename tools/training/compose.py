"""Composes random dance, pop and rock music, and tunes for accompaniments that have none."""

from dataclasses import replace
from random import Random

from tools.training.score import BARS, DRUMS, KICK_KEY, SNARE_KEY, Note, Part, Role, Score

FOUR_ON_THE_FLOOR, BACKBEAT, HALF_TIME = (0, 4, 8, 12), (4, 12), (8,)
STYLES = (
    # How common it is, its range of BPM, and the sixteenths of its kick and of its snare.
    (6, (112, 150), FOUR_ON_THE_FLOOR, BACKBEAT),
    (2, (125, 200), FOUR_ON_THE_FLOOR, ()),
    (2, (150, 200), FOUR_ON_THE_FLOOR, BACKBEAT),
    (3, (75, 200), (0, 8), BACKBEAT),
    (3, (75, 190), (0, 8, 10), BACKBEAT),
    (2, (80, 190), (0, 6, 10), BACKBEAT),
    (2, (150, 185), (0, 10), BACKBEAT),
    (2, (75, 135), (0, 3, 7, 10), BACKBEAT),
    (2, (125, 175), (0, 6), HALF_TIME),
    (1, (85, 130), FOUR_ON_THE_FLOOR, (3, 6, 11, 14)),
    (1, (75, 125), (0, 3, 4, 7, 8, 11, 12, 15), (0, 3, 6, 10, 13)),
    (1, (130, 200), tuple(range(0, 16, 2)), BACKBEAT),
    (1, (100, 180), tuple(range(16)), BACKBEAT),
    (1, (120, 200), (0, 6, 10, 14), FOUR_ON_THE_FLOOR),
)
PULSES = ((0,), (2,), (0, 2), (0, 2), (0, 2, 3), (1, 2, 3), (0, 1, 2, 3))
"""The sixteenths of a beat that a steady part plays."""
STEP_WEIGHTS = (
    *(1, 0.08, 0.45, 0.2, 0.7, 0.08, 0.65, 0.14),
    *(0.75, 0.08, 0.55, 0.17, 0.7, 0.1, 0.55, 0.1),
)
"""How likely a note is on each sixteenth of a bar."""
SCALE = (0, 2, 4, 5, 7, 9, 11)
CLAP_KEY, CRASH_KEY = 39, 49
HAT_KEYS, TOM_KEYS = (42, 42, 44, 46, 46, 46, 51, 54, 57, 70), (50, 47, 45, 41)
STEPS = 16 * BARS


def song(luck: Random) -> Score:
    _, tempos, kicks, snares = luck.choices(STYLES, [style[0] for style in STYLES])[0]
    bpm = luck.uniform(*tempos)
    parts = drums(luck, kicks, snares) + accompaniment(luck, bpm)
    score = with_tune(luck, Score(parts, bpm, is_electronic=luck.random() < 0.65))
    return (
        swung(score, luck.choice((0.5, 1)), luck.uniform(0.56, 0.68))
        if luck.random() < 0.12
        else score
    )


def drums(luck: Random, kicks: tuple[int, ...], snares: tuple[int, ...]) -> list[Part]:
    def bars(steps: tuple[int, ...], key: int, extras: int, extra_volume: float) -> list[Note]:
        added = luck.sample(range(32), extras)
        return [
            Note(step / 4, 0.25, key, 1 if step % 16 in steps else extra_volume)
            for step in range(STEPS)
            if step % 16 in steps or step % 32 in added
        ]

    kick = bars(kicks, KICK_KEY, luck.choice((0, 0, 0, 1, 3)), 0.9)
    snare = bars(snares, luck.choice((SNARE_KEY, CLAP_KEY, 40)), luck.choice((0, 0, 2, 5)), 0.5)
    keys, volumes = luck.choices(HAT_KEYS, k=4), [luck.uniform(0.4, 1) for _ in range(4)]
    hats = [Note(step / 4, 0.25, keys[step % 4], volumes[step % 4]) for step in pulse(luck)]
    for end in range(64, STEPS, 64):
        if luck.random() < 0.4:
            fill = range(end - luck.choice((4, 8, 16)), end, luck.choice((1, 1, 2)))
            toms = luck.choice((TOM_KEYS, (SNARE_KEY,) * 4))
            snare += [Note(step / 4, 0.25, toms[step // 2 % 4], 0.8) for step in fill]
        if luck.random() < 0.6:
            hats.append(Note(end / 4, 4, CRASH_KEY, 1.3))
    parts = [Part(Role.KICK, kick), Part(Role.SNARE, snare), Part(Role.PERCUSSION, hats)]
    if luck.random() < 0.35:
        hands = luck.sample(range(54, 78), 2)
        notes = [Note(step / 4, 0.25, hands[step % 16 % 3 % 2]) for step in riff(luck, 110)]
        parts.append(Part(Role.PERCUSSION, notes))
    return parts


def accompaniment(luck: Random, bpm: float) -> list[Part]:
    """A bass, and up to four parts that play the chords."""
    tonic, chord_steps = luck.randrange(12), luck.choice((8, 16, 16, 16, 16, 32, 32, 64))
    degrees = luck.choices((0, 0, 1, 2, 3, 3, 4, 4, 5, 5), k=luck.choice((2, 4, 4, 8)))
    # In much pop music, every other chord comes half a beat early.
    push = luck.choice((0, 0, 0, 2))

    def chord(step: int) -> list[int]:
        count = (step + push * (step // chord_steps % 2 == 0)) // chord_steps
        degree = degrees[count % len(degrees)]
        return [(tonic + SCALE[(degree + third) % 7]) % 12 for third in (0, 2, 4)]

    def rhythm() -> list[int]:
        changes = [0, *(step for step in range(1, STEPS) if chord(step) != chord(step - 1))]
        return luck.choice((changes, pulse(luck), riff(luck, bpm), riff(luck, bpm)))

    lowest, leaps = (
        luck.randint(26, 36),
        luck.choices((0, 12, 7), (luck.choice((3, 99)), 1, 1), k=16),
    )
    bass = [
        Note(step / 4, beats, lowest + (chord(step)[0] - lowest) % 12 + leaps[step % 16])
        for step, beats in held(luck, rhythm())
    ]
    parts = [Part(Role.BASS, bass)]
    if luck.random() < 0.35:  # Power chords double the bass.
        doubled = [note._replace(key=note.key + up) for note in bass for up in (12, 19)]
        parts.append(Part(Role.CHORDS, doubled, luck.choice((29, 30))))
    for _ in range(luck.randint(1, 3)):
        lowest, is_broken, notes = luck.randint(42, 66), luck.random() < 0.3, []
        for count, (step, beats) in enumerate(held(luck, pulse(luck) if is_broken else rhythm())):
            tones = [chord(step)[count % 3]] if is_broken else chord(step)
            notes += [Note(step / 4, beats, lowest + (tone - lowest) % 12) for tone in tones]
        parts.append(Part(Role.CHORDS, notes))
    return parts


def pulse(luck: Random) -> list[int]:
    steps = luck.choice(PULSES)
    return [step for step in range(STEPS) if step % 4 in steps]


def motif(luck: Random, bpm: float) -> list[int]:
    """The sixteenths of a rhythm that lasts two bars."""
    kind, steps = luck.random(), [luck.choice((0, 0, 0, 2))]
    if kind < 0.3:  # Dotted notes, which pull against the beat until the bar ends.
        unit = luck.choice((1, 1, 2))
        while (step := steps[-1] + unit * luck.choice((3, 3, 3, 2, 2, 1))) < 32:
            steps.append(16 if steps[-1] < 16 < step else step)
    else:
        density = luck.uniform(0.45, 1.5)
        sixteenths = luck.choice((0, 0.3, 1, 1, 4)) * (120 / bpm) ** 2
        chances = [
            density * each * (sixteenths if at % 2 else 1) for at, each in enumerate(STEP_WEIGHTS)
        ]
        steps += [step for step in range(steps[0] + 1, 32) if luck.random() < chances[step % 16]]
    first_bar = [step for step in steps if step < 16]
    return first_bar + [step + 16 for step in first_bar] if luck.random() < 0.4 else steps


def riff(luck: Random, bpm: float) -> list[int]:
    steps = motif(luck, bpm)
    return [start + step for start in range(0, STEPS, 32) for step in steps]


def held(luck: Random, steps: list[int]) -> list[tuple[int, float]]:
    """Each step with the beats that its note lasts. A part is either smooth or detached."""
    gate, longest = luck.choice((0.5, 0.8, 1, 1)), luck.choice((1, 2, 4, 16, 64, 64))
    ends = [*steps[1:], STEPS]
    return [
        (step, gate * min(end - step, longest) / 4) for step, end in zip(steps, ends, strict=False)
    ]


def with_tune(luck: Random, score: Score) -> Score:
    """Adds a lead that moves among the notes of the accompaniment, and rests between phrases."""
    bar_steps, motifs = 4 * score.bar, [motif(luck, score.bpm) for _ in range(3)]
    rest, steps = luck.choice((0, 0, 4, 8, 12)), []
    for bar in range(0, BARS, 2):
        phrase = luck.choices(motifs, (4, 2, 1))[0]
        steps += [bar * bar_steps + step for step in phrase if step < 2 * bar_steps - rest]
    backing = [note for part in score.parts if part.role not in DRUMS for note in part.notes]
    middle, stays, notes = luck.randint(55, 80), luck.uniform(0.05, 0.5), []
    key = middle
    for step, beats in held(luck, steps):
        tones = {note.key % 12 for note in backing if abs(note.beat - step / 4) <= 2} or set(SCALE)
        keys = [each for each in range(middle - 9, middle + 10) if each % 12 in tones]
        key = luck.choices(
            keys, [3 * stays if each == key else 2 / abs(each - key) for each in keys]
        )[0]
        notes.append(Note(step / 4, min(beats, 4), key, luck.uniform(0.7, 1)))
    return replace(score, parts=[*score.parts, Part(Role.LEAD, notes)])


def swung(score: Score, span: float, share: float, role: Role | None = None) -> Score:
    """Gives the first half of every `span` beats this share of it, in one role or in all."""

    def moved(note: Note) -> Note:
        count, phase = divmod(note.beat / span, 1)
        phase += (2 * share - 1) * min(phase, 1 - phase)
        return note._replace(beat=span * (count + phase))

    parts = [
        replace(part, notes=list(map(moved, part.notes))) if role in (None, part.role) else part
        for part in score.parts
    ]
    return replace(score, parts=parts)


def arranged(luck: Random, score: Score) -> Score:
    """Lets parts come and go from one section to the next, and transposes the whole."""
    section, shift = luck.choice((4, 8, 8)) * score.bar, luck.randint(-4, 4)
    has_drums = [luck.random() < 0.8 for _ in range(BARS)]
    fullness, parts = luck.choice((1, 1, 1, 1, 0.7, 0.4)), []
    for part in (each for each in score.parts if luck.random() < fullness):
        is_drum = part.role in DRUMS
        plays = [luck.random() < 0.85 and (drums or not is_drum) for drums in has_drums]
        notes = [
            note._replace(key=note.key + shift * (not is_drum))
            for note in part.notes
            if plays[int(note.beat // section)]
        ]
        parts += [replace(part, notes=notes)] if notes else []
    return replace(score, parts=parts) if parts else score
