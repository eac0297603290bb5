"""Reports how well automatic charts fit generated songs, and charts that people made."""

import json
import subprocess
import sys
import time
from collections import defaultdict
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from rich.console import Console
from rich.table import Table

from bench.charting import against_people, soundtracks
from bench.charting.grading import Tally, is_tempo_right, tally
from bench.charting.match_latency import while_uploading
from bench.charting.render import record
from bench.charting.score import Score, compose
from bench.charting.songs import FOUR_MINUTES, QUICK, SONGS, Song
from fliperama.services.songs.analysis.audio import decode
from fliperama.services.songs.analysis.charter import generate_charts

DIFFICULTIES = ("easy", "medium", "hard", "expert")
# A child's peak memory starts from its parent's, so a small process stands between them.
WEIGH = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


@dataclass(frozen=True)
class Result:
    song: Song
    played_bpm: float
    heard_bpm: float
    warnings: str
    tallies: dict[str, Tally]
    minutes: float
    took_s: float

    @property
    def is_tempo_right(self) -> bool:
        return is_tempo_right(self.heard_bpm, self.played_bpm)


def recording(song: Song, folder: Path) -> tuple[Score, Path]:
    score, path = compose(song), folder / song.name
    if not path.exists():
        record(song, score, path)
    return score, path


def examine(song: Song, folder: Path) -> Result:
    score, path = recording(song, folder)
    started = time.perf_counter()
    heard = generate_charts(decode(path))
    took_s = time.perf_counter() - started
    notes = {sheet.name: [ms for ms, _ in sheet.notes] for sheet in heard.charts}
    tallies = {name: tally(notes[name], score.onsets_ms, score.length_s) for name in DIFFICULTIES}
    warnings = " ".join(heard.warnings)
    return Result(song, score.bpm, heard.bpm, warnings, tallies, score.length_s / 60, took_s)


def four_minutes(folder: Path) -> dict[str, float]:
    """The time of the whole command, including the interpreter's start.

    The same song is then uploaded.
    """
    _, path = recording(FOUR_MINUTES, folder)
    command = [sys.executable, "-m", "fliperama", "chart", str(path), "--json"]
    started = time.perf_counter()
    peak = int(subprocess.check_output([sys.executable, "-c", WEIGH, *command]))
    return {
        "four_minutes_s": round(time.perf_counter() - started, 2),
        "four_minutes_mb": round(peak * (1 if sys.platform == "darwin" else 1024) / 1e6),
        **while_uploading(path),
    }


def total(results: list[Result], *names: str) -> Tally:
    return sum((each.tallies[name] for each in results for name in names or DIFFICULTIES), Tally())


def density(tally: Tally) -> float:
    return round(tally.notes / tally.seconds, 2)


def built_in(name: str) -> Tally:
    paths = (files("fliperama.games.smasher") / "songs").iterdir()
    songs = [json.loads(path.read_text()) for path in paths]
    notes = sum(count for song in songs for _, count in song["charts"].get(name, ()))
    return Tally(notes, seconds=sum(song["lengthMs"] for song in songs) / 1000)


def grouped(results: list[Result]) -> dict[str, list[Result]]:
    styles, traits = defaultdict(list), defaultdict(list)
    for result in results:
        styles[result.song.style].append(result)
        for trait in result.song.traits:
            traits[trait].append(result)
    return styles | traits


def cells(results: list[Result]) -> list[str]:
    tallies = [total(results, name) for name in DIFFICULTIES]
    return [*(f"{t.share:.1%} {density(t):.2f}" for t in tallies), f"{total(results).chance:.0%}"]


def table(results: list[Result]) -> Table:
    rows = Table(
        *("Song", "Played", "Heard", *DIFFICULTIES, "Chance", "Doubts"),
        title="Tempo, then notes within 25 ms of the score and notes a second",
        caption="~ drifts, and is marked against its mean tempo. ! is a wrong tempo.",
    )
    for each in results:
        played = f"{'~' * each.song.drifts}{each.played_bpm:.2f}"
        heard = f"{each.heard_bpm:.2f}{'' if each.is_tempo_right else ' !'}"
        rows.add_row(each.song.name, played, heard, *cells([each]), each.warnings)
    rows.add_section()
    for name, group in (grouped(results) | {"all": results}).items():
        right = sum(each.is_tempo_right for each in group)
        rows.add_row(name, "", f"{right} of {len(group)}", *cells(group))
    rows.add_row("built-in songs", "", "", *(f"{density(built_in(n)):.2f}" for n in DIFFICULTIES))
    return rows


def figures(results: list[Result]) -> dict[str, object]:
    minutes = sum(each.minutes for each in results)
    return {
        "songs": len(results),
        "tempo_right": round(sum(each.is_tempo_right for each in results) / len(results), 4),
        "notes_on_onsets": round(total(results).share, 4),
        "chance": round(total(results).chance, 4),
        "seconds_per_minute": round(sum(each.took_s for each in results) / minutes, 3),
        "notes_per_second": {name: density(total(results, name)) for name in DIFFICULTIES},
        "built_in_notes_per_second": {name: density(built_in(name)) for name in DIFFICULTIES},
        "by_difficulty": {name: round(total(results, name).share, 4) for name in DIFFICULTIES},
        "by_style": {name: round(total(of).share, 4) for name, of in grouped(results).items()},
    }


@click.command()
@click.option(
    "--quick", is_flag=True, help=f"{len(QUICK)} songs instead of {len(SONGS)}, none long."
)
@click.option(
    "--keep",
    type=click.Path(file_okay=False, path_type=Path),
    help="Leave the songs in this folder, and reuse those that are there.",
)
@click.option(
    "--recordings",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder of recordings that people charted. Run without it to see how to get them.",
)
@click.option(
    "--loops",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder of game music in Ogg files, to check the beat on.",
)
def main(quick: bool, keep: Path | None, recordings: Path | None, loops: Path | None) -> None:
    console = Console(width=120)
    with TemporaryDirectory() as scratch:
        folder = keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        results = [examine(song, folder) for song in (QUICK if quick else SONGS)]
        console.print(table(results))
        measured = figures(results) | {"people": against_people.report(recordings, console)}
        measured |= {"loops": soundtracks.report(loops, console)} if loops else {}
        click.echo(json.dumps(measured | ({} if quick else four_minutes(folder))))


if __name__ == "__main__":
    main()
