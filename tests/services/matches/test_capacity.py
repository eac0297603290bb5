from types import SimpleNamespace

from fliperama.services.matches import capacity
from fliperama.services.matches.capacity import NodeCapacity


def test_a_match_that_is_still_loading_takes_a_place(settings):
    settings.MAX_MATCHES = 2
    room = NodeCapacity(["one match"])
    with room.holding_one():
        assert room.are_taken
    assert not room.are_taken


def test_lasting_strain_fills_a_node_and_a_moment_of_it_does_not(monkeypatch):
    clock = SimpleNamespace(now=0.0, used=0.0)
    fake = SimpleNamespace(monotonic=lambda: clock.now, thread_time=lambda: clock.used)
    monkeypatch.setattr(capacity, "time", fake)
    room = NodeCapacity(["one match", "another"])

    def is_full_after(seconds, share):
        for _ in range(seconds):
            clock.now, clock.used = clock.now + 1, clock.used + share
            room.measure()
        assert (room.on_offer == 2) is room.is_strained
        return room.is_strained

    assert not is_full_after(2, share=1)
    assert is_full_after(20, share=0.8)
    assert not is_full_after(5, share=0.3)
