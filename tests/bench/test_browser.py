from bench.browser import frames


def test_a_frame_is_charged_once_for_every_script_since_the_one_before():
    def event(name, ts, dur, tid=1):
        return {"name": name, "ts": ts, "dur": dur, "pid": 1, "tid": tid}

    trace = [
        event("FireAnimationFrame", 0, 500),
        event("FunctionCall", 4_000, 1_000),
        event("FunctionCall", 6_000, 1_000, tid=2),
        event("Paint", 8_000, 1_000),
        event("FireAnimationFrame", 16_000, 2_000),
        event("FunctionCall", 16_100, 1_800),
    ]
    assert frames.by_frame(trace, "dur") == [3]
