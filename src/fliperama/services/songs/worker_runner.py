"""Runs the worker process for one order, and hears what it says."""

import os
import subprocess
import sys
from collections.abc import Generator, Iterator
from contextlib import suppress
from queue import Empty, Queue
from threading import Thread

import msgspec
import psutil

from fliperama.services.songs.worker_limits import Watchdog
from fliperama.services.songs.worker_protocol import (
    Mp3Ready,
    SongFailed,
    SongReady,
    TaskFinished,
    TaskProgress,
    WorkerMessage,
    WorkerTask,
)

WORKER = [sys.executable, "-P", "-m", "fliperama.services.songs.worker"]
MAX_SILENCE_S = 180
WINDOWS_FLAGS = ("IDLE_PRIORITY_CLASS", "CREATE_NEW_PROCESS_GROUP")

_decode = msgspec.json.Decoder(
    TaskProgress | SongReady | Mp3Ready | SongFailed | TaskFinished
).decode


def carry_out(order: WorkerTask) -> Generator[WorkerMessage | None, None, None]:
    """None is a second of silence. Ends without `TaskFinished` if the worker dies or hangs.

    Raises `OverLimit` if the worker had to be stopped.
    """
    watchdog = Watchdog(order)
    # It reads strangers' files, so it gets none of the arcade's secrets. One thread is enough.
    environment = {key: value for key, value in os.environ.items() if "FLIPERAMA" not in key}
    with subprocess.Popen(
        WORKER,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=environment | {"OPENBLAS_NUM_THREADS": "1"},
        # A terminal's Ctrl-C must not reach it, or its song would be blamed for a crash.
        # In a session of its own, Linux would weigh it as the server's equal, however nice.
        process_group=0 if os.name == "posix" else None,
        creationflags=sum(getattr(subprocess, flag, 0) for flag in WINDOWS_FLAGS),
    ) as process:
        lines: Queue[bytes] = Queue()
        reader = Thread(target=_converse, args=(process, order, lines), daemon=True)
        reader.start()
        try:
            for word in _words_in(lines):
                yield word
                if isinstance(word, SongReady | SongFailed):
                    watchdog.start_next_song()
                else:
                    watchdog.check(process.pid)
        finally:
            with suppress(psutil.Error):  # One that it had started would keep its output open.
                for child in psutil.Process(process.pid).children(recursive=True):
                    child.kill()
            process.kill()
            reader.join()


def _converse(process: subprocess.Popen[bytes], order: WorkerTask, lines: Queue[bytes]) -> None:
    assert process.stdin is not None
    assert process.stdout is not None
    with suppress(OSError), process.stdin:
        process.stdin.write(msgspec.json.encode(order))
    for line in process.stdout:
        lines.put(line)
    lines.put(b"")


def _words_in(lines: Queue[bytes]) -> Iterator[WorkerMessage | None]:
    silent_s = 0
    while silent_s < MAX_SILENCE_S:
        try:
            line = lines.get(timeout=1)
        except Empty:
            silent_s += 1
            yield None
            continue
        if not line.endswith(b"\n"):
            return
        silent_s = 0
        yield _decode(line)
