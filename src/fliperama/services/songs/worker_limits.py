"""Caps the memory, time and files of the worker process, which reads files from strangers.

The service measures the worker on every system, and stops it when it goes over. Where the kernel
can refuse the excess outright, the worker also asks it to.
"""

import time
from contextlib import suppress
from pathlib import Path

import psutil

from fliperama.services.songs.importers import limits
from fliperama.services.songs.worker_protocol import WorkerTask

MAX_MEMORY_BYTES = 1536 * limits.MB
"""The longest song that is taken needs about a third of this."""
MAX_CPU_S_PER_SONG = 300
MAX_S_PER_SONG = 30 * 60
"""Wall time. It is far above the CPU limit, since the worker runs at the lowest priority."""
MAX_CPU_S_PER_WORKER = 4 * 3600
"""Ends a worker that has outlived its server."""
MAX_OPEN_FILES = 64
MAX_SCRATCH_FILES = 10_000
"""An upload's own files, and the few that each song needs for a moment."""
CHECK_EVERY_S = 1.0


class WorkerOverLimit(Exception):
    """The worker has taken more than it may."""


def max_scratch_bytes(task: WorkerTask) -> int:
    """The upload, what it may unpack to, and the stored form of a song."""
    size = sum(Path(path).stat().st_size for _, path in task.files)
    return size + limits.max_unpacked_bytes(size) + 2 * limits.MAX_AUDIO_BYTES


def restrict_this_process(task: WorkerTask) -> None:
    try:
        import resource
    except ImportError:  # Windows.
        return
    caps = {
        resource.RLIMIT_AS: MAX_MEMORY_BYTES,
        resource.RLIMIT_CPU: MAX_CPU_S_PER_WORKER,
        resource.RLIMIT_FSIZE: max_scratch_bytes(task),
        resource.RLIMIT_NOFILE: MAX_OPEN_FILES,
        resource.RLIMIT_CORE: 0,
    }
    for kind, cap in caps.items():
        # macOS refuses a limit on memory, and any system one above what it has set already.
        with suppress(ValueError, OSError):
            resource.setrlimit(kind, (cap, cap))


class Watchdog:
    """Measures one worker, with any process that it has started."""

    def __init__(self, task: WorkerTask) -> None:
        self._scratch = Path(task.scratch)
        self._max_bytes = max_scratch_bytes(task)
        self._checked_at = self._song_began_at = time.monotonic()
        self._cpu_s = self._cpu_s_before_song = 0.0

    def start_next_song(self) -> None:
        self._song_began_at, self._cpu_s_before_song = time.monotonic(), self._cpu_s

    def check(self, pid: int) -> None:
        """Raises `WorkerOverLimit`."""
        if (now := time.monotonic()) - self._checked_at < CHECK_EVERY_S:
            return
        self._checked_at = now
        # A process or a file may go while it is measured. The next check sees what is left.
        with suppress(psutil.Error, FileNotFoundError):
            # On Windows, a virtual environment's Python only launches the real one.
            worker = psutil.Process(pid)
            family = [worker, *worker.children(recursive=True)]
            self._cpu_s = sum(sum(process.cpu_times()[:2]) for process in family)
            if (
                sum(process.memory_info().rss for process in family) > MAX_MEMORY_BYTES
                or self._cpu_s - self._cpu_s_before_song > MAX_CPU_S_PER_SONG
                or now - self._song_began_at > MAX_S_PER_SONG
                or self._is_scratch_full()
            ):
                raise WorkerOverLimit

    def _is_scratch_full(self) -> bool:
        sizes = [path.lstat().st_size for path in self._scratch.rglob("*")]
        return len(sizes) > MAX_SCRATCH_FILES or sum(sizes) > self._max_bytes
