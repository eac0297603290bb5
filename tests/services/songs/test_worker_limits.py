"""A song that makes the real worker take too much is stopped, and is the only one lost."""

import subprocess
import sys
from types import SimpleNamespace

import pytest

from fliperama.contracts.song_faults import SongFault
from fliperama.contracts.songs import MB, TimingCorrection
from fliperama.services.songs import worker_limits, worker_runner
from fliperama.services.songs.worker_protocol import WorkerTask
from tests.services.songs.library import drums, upload
from tests.services.songs.test_uploads import FRAGILE_WORKER, pack_of

WITHOUT_RLIMITS = "import psutil, sys; sys.modules['resource'] = None"
"""As on Windows. On macOS, too, only the service's own measuring limits memory."""
HOG = "import time; kept = b'x' * (400 << 20); time.sleep(999)"


def faults_of_a_pack(client, monkeypatch, fate, prelude=""):
    script = prelude + FRAGILE_WORKER.format(fate=fate)
    monkeypatch.setattr(worker_runner, "WORKER", [sys.executable, "-c", script])
    found = upload(client, {"pack.zip": pack_of(drums(2) + b"fatal", drums(2, seed=1))})
    return [result.fault for result in found]


@pytest.mark.slow  # Each case waits for a worker to use up a limit.
@pytest.mark.parametrize(
    ("limit", "value", "fate"),
    [
        ("MAX_MEMORY_BYTES", 300 * MB, HOG),
        (
            "MAX_MEMORY_BYTES",
            300 * MB,
            f"__import__('subprocess').run([sys.executable, '-c', {HOG!r}])",
        ),
        ("MAX_CPU_S_PER_SONG", 3, "while True: progress(0); sum(range(10**6))"),
        (
            "MAX_SCRATCH_FILES",
            50,
            "[path.with_name(f'x{n}').touch() for n in range(60)]; time.sleep(999)",
        ),
        (None, 0, "open(path.with_name('x'), 'wb').truncate(1 << 30); time.sleep(999)"),
    ],
    ids=["memory", "a child's memory", "time", "files", "disk"],
)
def test_the_service_stops_a_worker_that_the_kernel_does_not(ana, monkeypatch, limit, value, fate):
    if limit:
        monkeypatch.setattr(worker_limits, limit, value)
    assert faults_of_a_pack(ana, monkeypatch, fate, WITHOUT_RLIMITS) == [SongFault.OVER_LIMIT, None]


def test_the_kernel_refuses_a_worker_too_much_memory(ana, monkeypatch):
    """Memory that is never written to is not measured, so only the kernel can refuse this."""
    assert faults_of_a_pack(ana, monkeypatch, "bytes(2 << 30)") == [SongFault.OVER_LIMIT, None]


@pytest.mark.parametrize(
    "fate",
    ["[open(path) for _ in range(100)]", "open(path.with_name('x'), 'wb').truncate(1 << 30)"],
)
def test_the_kernel_refuses_a_worker_too_many_files_or_too_large_a_one(ana, monkeypatch, fate):
    assert faults_of_a_pack(ana, monkeypatch, fate) == [SongFault.FAILED, None]


def test_a_song_has_its_own_share_of_time_by_the_clock(tmp_path, monkeypatch):
    now = [0.0]
    monkeypatch.setattr(worker_limits, "time", SimpleNamespace(monotonic=lambda: now[0]))
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as idle:
        watchdog = worker_limits.Watchdog(WorkerTask([], str(tmp_path), 0, TimingCorrection()))
        for _ in range(2):
            watchdog.start_next_song()
            now[0] += worker_limits.MAX_S_PER_SONG
            watchdog.check(idle.pid)
        now[0] += 1
        with pytest.raises(worker_limits.WorkerOverLimit):
            watchdog.check(idle.pid)
        idle.kill()
