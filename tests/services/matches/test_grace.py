from fliperama.contracts.matches import Disconnection
from fliperama.services.matches.grace import GracePeriods


def present(grace_ms=30_000):
    grace = GracePeriods(grace_ms, [0, 0])
    grace.count((), 0, [0, 0])
    return grace


def test_absences_add_up_so_coming_and_going_cannot_stall_a_match():
    grace = present()
    for left_at in (0, 100_000):
        grace.count((0,), left_at, [7, 7])
        assert grace.deadlines() == {0: left_at + 30_000}
        grace.count((), left_at + 25_000, [7, 7])
    grace.count((0,), 200_000, [9, 9])
    assert grace.deadlines() == {0: 206_000}
    assert grace.record == [Disconnection(0, 7, 25_000)] * 2 + [Disconnection(0, 9)]


def test_one_seats_absence_costs_the_other_nothing():
    grace = present()
    grace.count((0,), 0, [0, 0])
    grace.count((1,), 27_000, [0, 0])
    assert grace.deadlines() == {1: 57_000}


def test_loading_the_game_is_no_absence():
    grace = GracePeriods(1_000, [0, 0])
    grace.count((0,), 0, [0, 0])
    assert grace.deadlines() == {0: 30_000}
    grace.count((), 9_000, [0, 0])
    assert (grace.spent_ms(9_000), grace.record) == ((0, 0), [])
