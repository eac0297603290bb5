"""The worker process: reads an order, turns its files into songs, and reports line by line."""

import os
import sys
import tempfile
from collections.abc import Callable
from itertools import islice
from pathlib import Path, PurePosixPath

import msgspec
from msgspec.structs import replace

from fliperama.contracts.song_faults import BadSong, SongFault, SongWarning, UnusedFiles
from fliperama.contracts.songs import MAX_TITLE_LENGTH, PEAKS_PER_SECOND, ChartSet, TimingCorrection
from fliperama.services.songs import chart_sets
from fliperama.services.songs.analysis.audio import DecodedAudio, Progress, decode, peaks, playable
from fliperama.services.songs.analysis.charter import TempoHint, listen
from fliperama.services.songs.analysis.transcoding import write_mp3
from fliperama.services.songs.importers.packs import UnpackedSong, unpack
from fliperama.services.songs.importers.scanner import RejectedFile
from fliperama.services.songs.worker_limits import restrict_this_process
from fliperama.services.songs.worker_protocol import (
    Mp3Ready,
    SongFailed,
    SongReady,
    TaskFinished,
    TaskProgress,
    WorkerMessage,
    WorkerTask,
)

LOWEST_PRIORITY = 19
DECODING_SHARE = 0.4
OVERHANG_MS = 3_000


def fill(order: WorkerTask, say: Callable[[WorkerMessage], None]) -> None:
    scratch = Path(order.scratch)
    pack = unpack([(name, Path(path)) for name, path in order.files], scratch)
    for number, (name, take) in islice(enumerate(pack.sealed()), order.done, None):
        progress = _teller(say, name, number, len(pack))
        progress(0)
        try:
            say(_outcome(song := take(), order, progress))
        except MemoryError:
            say(SongFailed(name, SongFault.OVER_LIMIT))
            continue
        if isinstance(song, UnpackedSong):
            song.audio.unlink()
    say(TaskFinished(pack.unused))


def transcode(order: WorkerTask, say: Callable[[WorkerMessage], None]) -> None:
    [(name, path)] = order.files
    target = Path(order.scratch, "copy.mp3")
    try:
        write_mp3(Path(path), target, _teller(say, "", 0, 1))
    except BadSong as bad:
        say(SongFailed(name, bad.flaw, bad.detail))
    else:
        say(Mp3Ready(str(target)))
    say(TaskFinished(UnusedFiles()))


def _teller(say: Callable[[WorkerMessage], None], name: str, number: int, count: int) -> Progress:
    return lambda share: say(TaskProgress(name, int(100 * (number + share) / count)))


def _outcome(
    song: UnpackedSong | RejectedFile, order: WorkerTask, progress: Progress
) -> SongReady | SongFailed:
    if isinstance(song, RejectedFile):
        return SongFailed(song.name, song.flaw, song.detail)
    try:
        sound = decode(song.audio, lambda share: progress(DECODING_SHARE * share))
        made, edition = _chart(song, sound, order.tuning, progress)
        audio = playable(song.audio, sound)
    except BadSong as bad:
        culprit = f" ({song.score.audio_name})" if song.score and song.score.audio_name else ""
        return SongFailed(song.name + culprit, bad.flaw, bad.detail)
    folder = Path(tempfile.mkdtemp(dir=order.scratch))
    (folder / "edition").write_bytes(msgspec.json.encode(edition))
    (folder / "peaks").write_bytes(peaks(sound, PEAKS_PER_SECOND))
    (folder / "audio").write_bytes(audio)
    return replace(made, folder=str(folder))


def _chart(
    song: UnpackedSong, sound: DecodedAudio, tuning: TimingCorrection, progress: Progress
) -> tuple[SongReady, ChartSet]:
    score = song.score
    charted = score and f"{score.title} {score.subtitle}".strip()
    title = charted or sound.title or PurePosixPath(song.name).stem or "?"
    artist = (score and score.artist) or sound.artist
    made = SongReady(song.name, title[:MAX_TITLE_LENGTH], artist, sound.media_type, sound.length_ms)
    if score:
        preview_ms = score.preview_ms or 0
        last_ms = max(sheet.notes[-1][0] for sheet in score.sheets)
        made = replace(
            made,
            preview_ms=preview_ms if 0 < preview_ms < sound.length_ms else sound.length_ms // 3,
            bpm=score.bpm,
            labels=tuple(map(chart_sets.imported_label, score.sheets)),
            is_imported=True,
            doubts=(SongWarning.AUDIO,) if last_ms > sound.length_ms + OVERHANG_MS else (),
            omissions=score.omissions,
        )
        sheets = tuple(chart_sets.with_a_fight(sheet, score.beats_ms) for sheet in score.sheets)
        return made, ChartSet(sheets, score.beats_ms)
    heard = listen(
        sound,
        TempoHint(tuning.bpm, tuning.taps_ms),
        lambda share: progress(DECODING_SHARE + (1 - DECODING_SHARE) * share),
    )
    made = replace(
        made,
        preview_ms=heard.preview_ms,
        bpm=heard.bpm,
        labels=chart_sets.automatic_labels(heard.sheets),
        is_steady=heard.is_steady,
        doubts=heard.doubts,
    )
    return made, ChartSet(heard.sheets, heard.beats_ms)


def _say(word: WorkerMessage) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(word) + b"\n")
    sys.stdout.buffer.flush()


if __name__ == "__main__":
    if sys.platform != "win32":  # There, the service starts it at a low priority.
        os.nice(LOWEST_PRIORITY)
    given = msgspec.json.decode(sys.stdin.buffer.read(), type=WorkerTask)
    restrict_this_process(given)
    try:
        (transcode if given.wants_mp3 else fill)(given, _say)
    except BrokenPipeError:  # The arcade has stopped.
        os._exit(1)
