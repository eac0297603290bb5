"""Takes scores from MIDI: songs that people wrote, and the accompaniment styles of MMA."""

import re
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from random import Random
from statistics import mean
from tempfile import TemporaryDirectory

import mido

from tools.training import compose
from tools.training.score import BARS, DRUMS, Note, Part, Role, Score

MMA_STYLES = Path("/usr/share/mma/lib")
CHORDS = ("C", "C", "Am", "Am", "F", "F", "G", "G7", "Dm", "Dm7", "Em", "E7", "Bb", "FM7")
DRUM_CHANNEL = 9
DRUM_ROLES = dict.fromkeys((35, 36), Role.KICK) | dict.fromkeys((37, 38, 39, 40), Role.SNARE)
HIGHEST_BASS_KEY = 48


def songs(folder: Path) -> Iterator[Score]:
    """The songs that keep to their beat, also those inside a game's WAD file."""
    paths = sorted(path for path in folder.rglob("*") if path.suffix.lower() in (".mid", ".wad"))
    files = (b"MThd" + rest for path in paths for rest in path.read_bytes().split(b"MThd")[1:])
    for score in filter(None, map(read, files)):
        is_on_beat = share_at(score, 0) > max(0.3, share_at(score, 0.5))
        if is_on_beat and score.bar in (3, 4) and 65 <= score.bpm <= 210:
            yield score


def styles(luck: Random) -> Iterator[Score]:
    """Random chords in each of MMA's styles of three or four beats."""
    for path in sorted(MMA_STYLES.glob("*/*.mma")):
        text = re.sub("//.*", "", path.read_text("latin-1"))
        names = re.findall(r"(?im)^\s*DefGroove\s+(\S+)", text)
        grooves = [name for name in names if not re.search("(?i)intro|end|fill", name)]
        bar = re.search(r"(?im)^\s*Time\s+([34])\b", text)
        if not (grooves and bar):
            continue
        lines = [f"RndSeed {luck.randrange(1000)}", f"Use {path}"]
        for _ in range(12):
            lines.append(f"Groove {luck.choice(grooves)}")
            lines += [
                each for each in luck.choices(CHORDS, k=4) for _ in range(luck.choice((1, 2)))
            ][:4] * 2
        with TemporaryDirectory() as scratch:
            Path(scratch, "style.mma").write_text("\n".join(lines) + "\n")
            ran = subprocess.run(
                ["mma", "style.mma"], cwd=scratch, capture_output=True, check=False
            )
            if not ran.returncode and (score := read(Path(scratch, "style.mid").read_bytes())):
                yield replace(score, bar=int(bar[1]))


def read(data: bytes) -> Score | None:
    try:
        file = mido.MidiFile(file=BytesIO(data), clip=True)
    except (OSError, EOFError, ValueError, mido.KeySignatureError):
        return None
    beat, tempos, bars, programs = 0.0, [], {4.0}, defaultdict[int, int](int)
    sounding: dict[tuple[int, int], Note] = {}
    notes = defaultdict[tuple[int, Role], list[Note]](list)
    for message in mido.merge_tracks(file.tracks, skip_checks=True):
        beat += message.time / file.ticks_per_beat
        if message.type == "set_tempo":
            tempos.append(mido.tempo2bpm(message.tempo))
        elif message.type == "time_signature":
            bars = (bars if beat else set()) | {4 * message.numerator / message.denominator}
        elif message.type == "program_change":
            programs[message.channel] = message.program
        elif message.type in ("note_on", "note_off"):
            channel, key = message.channel, message.note
            role = DRUM_ROLES.get(key, Role.PERCUSSION) if channel == DRUM_CHANNEL else Role.CHORDS
            if note := sounding.pop((channel, key), None):
                notes[channel, role].append(note._replace(beats=beat - note.beat))
            if message.type == "note_on" and message.velocity:
                sounding[channel, key] = Note(beat, 0, key, (message.velocity / 127) ** 1.5)
    parts = [Part(role, sorted(each), programs[channel]) for (channel, role), each in notes.items()]
    return Score(parts, mean(tempos or [120]), int(max(bars))) if parts and len(bars) == 1 else None


def share_at(score: Score, *phases: float) -> float:
    """The share of the notes that start at these parts of a beat."""
    starts = [note.beat for part in score.parts for note in part.notes]
    return sum(
        abs((beat - each + 0.5) % 1 - 0.5) < 0.05 for beat in starts for each in phases
    ) / len(starts)


def excerpt(luck: Random, score: Score) -> Score:
    length = BARS * score.bar
    last = max(part.notes[-1].beat for part in score.parts)
    start = score.bar * luck.randint(0, max(0, int(last - length) // score.bar))
    parts = []
    for part in score.parts:
        notes = [note._replace(beat=note.beat - start) for note in part.notes]
        if notes := [note for note in notes if 0 <= note.beat < length]:
            is_bass = part.role not in DRUMS and mean_key(notes) < HIGHEST_BASS_KEY
            parts.append(Part(Role.BASS if is_bass else part.role, notes, part.program))
    return replace(score, parts=parts) if parts else excerpt(luck, score)


def mean_key(notes: list[Note]) -> float:
    return mean(note.key for note in notes)


def from_song(luck: Random, song: Score) -> Score:
    """The part that is most like a tune is called the lead, and is then mixed as one."""

    def tunefulness(part: Part) -> float:
        moments = len({round(8 * note.beat) for note in part.notes})
        variety = min(len({note.key for note in part.notes}), 9)
        return moments / len(part.notes) * 20 + 3 * variety - abs(mean_key(part.notes) - 72)

    score = excerpt(luck, song)
    lead = max(
        (each for each in score.parts if each.role == Role.CHORDS), key=tunefulness, default=None
    )
    parts = [replace(part, role=Role.LEAD) if part is lead else part for part in score.parts]
    return Score(parts, score.bpm * luck.uniform(0.9, 1.1), score.bar, luck.random() < 0.3)


def from_style(luck: Random, style: Score) -> Score:
    """A style has no tempo and no tune, and some are only drums."""
    score = excerpt(luck, style)
    is_busy = share_at(score, 0.25, 0.75) > 0.12
    bpm = luck.uniform(75, 145) if is_busy else luck.uniform(85, 200)
    is_bare = score.bar == 4 and all(part.role in DRUMS for part in score.parts)
    parts = score.parts + (compose.accompaniment(luck, bpm) if is_bare else [])
    whole = compose.with_tune(luck, Score(parts, bpm, score.bar, luck.random() < 0.2))
    if share_at(score, 2 / 3) > share_at(score, 0.5):
        return compose.swung(whole, 1, 2 / 3, Role.LEAD)
    return whole
