from types import SimpleNamespace

from fliperama.services.matches import capacity
from fliperama.services.matches.capacity import NodeCapacity


def test_a_match_that_is_still_loading_takes_a_place(settings):
    settings.MAX_MATCHES = 2
    node = NodeCapacity(["one match"])
    with node.reserve():
        assert node.is_full
    assert not node.is_full


def test_lasting_strain_fills_a_node_and_a_moment_of_it_does_not(monkeypatch):
    clock = SimpleNamespace(now=0.0, used=0.0)
    fake = SimpleNamespace(monotonic=lambda: clock.now, thread_time=lambda: clock.used)
    monkeypatch.setattr(capacity, "time", fake)
    node = NodeCapacity(["one match", "another"])

    def is_full_after(seconds, share):
        for _ in range(seconds):
            clock.now, clock.used = clock.now + 1, clock.used + share
            node.measure()
        assert (node.advertised_max == 2) is node.is_overloaded
        return node.is_overloaded

    assert not is_full_after(2, share=1)
    assert is_full_after(20, share=0.8)
    assert not is_full_after(5, share=0.3)
