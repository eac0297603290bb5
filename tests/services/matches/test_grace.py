from fliperama.services.matches.grace import Grace


def present():
    grace = Grace([0, 0])
    grace.count((), server_ms=0, match_ms=0)
    return grace


def test_absences_add_up_so_coming_and_going_cannot_stall_a_match():
    grace = present()
    grace.count((0,), 0, 0)
    grace.count((), 20_000, 0)
    grace.count((0,), 21_000, 0)
    assert (grace.exhausted(), grace.deadline()) == ((), 27_000)
    grace.count((0,), 27_000, 0)
    assert grace.exhausted() == (0,)


def test_one_seats_absence_costs_the_other_nothing():
    grace = present()
    grace.count((0,), 0, 0)
    grace.count((1,), 27_000, 0)
    assert grace.deadline() == 55_000


def test_playing_on_earns_grace_back():
    grace = Grace([20_000, 0])
    grace.count((), 0, 0)
    grace.count((), 50_000, 50_000)
    assert grace.spent_ms == [10_000, 0]
