"""A node's memory while short matches start and end, with their results and replays stored."""

import statistics
import time

from bench.capacity import cores, servers
from bench.capacity.generator import LoadGenerator

RUNNING = 100
POINTS = 2
EVERY_S = 2


def soak(minutes: float) -> dict[str, object]:
    """The first quarter is left out of the slope: caches and the allocator are still filling."""
    readings: list[tuple[float, float]] = []
    with servers.ours(servers.NODE) as server, LoadGenerator() as load:
        began, used_ms = time.monotonic(), cores.cpu_ms(server.parts.values())
        while (minute := (time.monotonic() - began) / 60) < minutes:
            if missing := RUNNING - load.order("running"):
                load.order("play", *server.driver, server.start("pong", missing, points=POINTS))
            time.sleep(EVERY_S)
            readings.append((minute, cores.resident_kb(server.parts["server"]) / 1000))
        used_ms = cores.cpu_ms(server.parts.values()) - used_ms
        seen, started = load.order("report"), len(server.match_ids)
    if seen["faults"] or seen["stalled"]:
        raise RuntimeError(f"Not every match was played to its end: {seen}")
    steady = [reading for reading in readings if reading[0] >= minutes / 4]
    slope = statistics.linear_regression(*zip(*steady, strict=True)).slope
    return {
        "soak_minutes": minutes,
        "soak_matches": started,
        "soak_cpu_ms_per_match": round(used_ms / started, 1),
        "soak_mb_by_minute": [round(mb, 1) for mb in {int(m): mb for m, mb in readings}.values()],
        "soak_mb_per_minute": round(slope, 3),
    }
