"""`fliperama chart`."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import click
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from fliperama.contracts.charts import NoteChart
from fliperama.contracts.song_faults import (
    OMISSION_MESSAGES,
    WARNING_MESSAGES,
    BadSong,
    ChartOmission,
    SongWarning,
    UnusedFiles,
)
from fliperama.services.songs.importers.authored_notes import AuthoredNote
from fliperama.services.songs.importers.imported_song import ImportedSong
from fliperama.services.songs.importers.packs import UnpackedSong, read_charts
from fliperama.services.songs.importers.scanner import RejectedFile
from fliperama.services.songs.importers.text import clean


class ChartedSong(NamedTuple):
    title: str
    artist: str
    bpm: float
    charts: Sequence[NoteChart]
    omissions: Sequence[ChartOmission] = ()
    warnings: Sequence[SongWarning] = ()
    authored: Sequence[Sequence[AuthoredNote]] = ()
    """For each chart of an imported song, every note that its author wrote."""


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each song.")
def chart(file: Path, as_json: bool) -> None:
    """Show the charts in FILE: audio, a StepMania or osu! chart, or a pack of them."""
    shown = 0
    for song in _songs(file):
        if isinstance(song, RejectedFile):
            click.echo(f"Cannot read {song.name}: {BadSong(song.fault, song.detail)}", err=True)
            continue
        if isinstance(song, UnusedFiles):
            _list_unused(song)
            continue
        shown += 1
        if as_json:
            click.echo(json.dumps(_as_json(song)))
        else:
            _show(song)
    if not shown:
        raise SystemExit(1)


def _songs(file: Path) -> Iterator[ChartedSong | RejectedFile | UnusedFiles]:
    with TemporaryDirectory() as scratch:
        for song in read_charts(file, Path(scratch)):
            if isinstance(song, ImportedSong):
                yield ChartedSong(
                    song.title,
                    song.artist,
                    song.bpm,
                    song.charts,
                    song.omissions,
                    (),
                    song.authored,
                )
            else:
                yield _generate(song) if isinstance(song, UnpackedSong) else song


def _generate(song: UnpackedSong) -> ChartedSong | RejectedFile:
    # NumPy is slow to import, and only audio needs it.
    from fliperama.services.songs.analysis.audio import decode
    from fliperama.services.songs.analysis.charter import generate_charts

    try:
        sound = decode(song.audio)
        generated = generate_charts(sound)
    except BadSong as bad:
        return RejectedFile(song.name, bad.fault, bad.detail)
    finally:
        song.audio.unlink()
    title = clean(sound.title) or PurePosixPath(song.name).stem
    return ChartedSong(
        title,
        clean(sound.artist),
        generated.bpm,
        generated.charts,
        song.omissions,
        generated.warnings,
    )


def _list_unused(unused: UnusedFiles) -> None:
    lines = [f"Files not used: {unused.count}. If one is a song, give it by itself."]
    lines += (f"  {name}" for name in unused.names)
    if more := unused.count - len(unused.names):
        lines.append(f"  and {more} more")
    click.echo("\n".join(lines), err=True)


def _as_json(song: ChartedSong) -> dict[str, Any]:
    return {
        "title": song.title,
        "artist": song.artist,
        "bpm": song.bpm,
        "charts": [
            {
                "name": one_chart.name,
                "author": one_chart.author,
                "notes": _notes_as_json(song, index),
            }
            for index, one_chart in enumerate(song.charts)
        ],
        "left_out": [
            {"what": o.what, "count": o.count, "detail": o.detail} for o in song.omissions
        ],
        "doubts": list(song.warnings),
    }


def _notes_as_json(song: ChartedSong, index: int) -> list[dict[str, int]]:
    if song.authored:
        return [_note_as_json(n.ms, n.lane, n.column, n.hold_ms) for n in song.authored[index]]
    notes, holds = song.charts[index].notes, dict(song.charts[index].holds)
    return [_note_as_json(n.ms, n.lane, None, holds.get(at, 0)) for at, n in enumerate(notes)]


def _note_as_json(ms: int, lane: int, column: int | None, hold_ms: int) -> dict[str, int]:
    fields = {"ms": ms, "lane": lane, "column": column, "hold_ms": hold_ms or None}
    return {key: value for key, value in fields.items() if value is not None}


def _show(song: ChartedSong) -> None:
    console = Console(highlight=False)
    by = f" by {song.artist}" if song.artist else ""
    console.print(Text.assemble((song.title, "bold"), f"{by}, {round(song.bpm, 2):g} BPM"))
    figures = (Column(name, justify="right") for name in ("Notes", "Doubles", "First", "Last"))
    table = Table("Chart", "Author", *figures)
    for one_chart in song.charts:
        times = sorted({note.ms for note in one_chart.notes})
        table.add_row(
            Text(one_chart.name),
            Text(one_chart.author),
            str(len(one_chart.notes)),
            str(len(one_chart.notes) - len(times)),
            *(f"{ms / 1000:.3f} s" for ms in times[:1] + times[-1:]),
        )
    console.print(table)
    for omission in song.omissions:
        click.echo(
            OMISSION_MESSAGES[omission.what] % {"count": omission.count, "detail": omission.detail}
        )
    for warning in song.warnings:
        click.echo(WARNING_MESSAGES[warning])
