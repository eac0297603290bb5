"""Swiss pairings, held against a search that tries every way to pair every round."""

from functools import cache
from random import Random

import pytest

from fliperama.contracts.tournaments.settings import TournamentFormat
from fliperama.services.tournaments.formats import swiss
from fliperama.services.tournaments.formats.bracket import next_up
from fliperama.services.tournaments.formats.layout import NOBODY, circle
from fliperama.services.tournaments.formats.standings import standings
from tests.services.tournaments.test_formats import at_random, new, play_out, win


def all_rounds(seeds, met):
    if not seeds:
        yield frozenset()
    for other in seeds[1:]:
        if (seeds[0], other) not in met:
            rest = tuple(seed for seed in seeds[1:] if seed != other)
            yield from (pairs | {(seeds[0], other)} for pairs in all_rounds(rest, met))


@cache
def can_play(seeds, met, rounds):
    return not rounds or any(
        can_play(seeds, met | pairs, rounds - 1) for pairs in all_rounds(seeds, met)
    )


def faults(pairs, wins):
    """How far up the standings the bye is, then the leaders kept apart, then the score gaps."""
    bye = sum(list(wins)[::-1].index(one) for one, other in pairs if other == NOBODY)
    scores = [(wins[one], wins[other]) for one, other in pairs if other != NOBODY]
    apart = sum(both.count(max(wins.values())) == 1 for both in scores)
    return bye, apart, sum((one - other) ** 2 for one, other in scores)


def paired_rounds(bracket, dice, dropout_rate):
    """Plays it out. Yields each new round with the wins, best first, that it was paired from."""
    while True:
        wins = {s.entrant_id: s.won for s in standings(bracket, ()) if not s.is_out}
        if not (due := next_up(bracket.settle().values(), busy=())):
            return
        yield bracket.swiss_rounds[-1], wins
        for pairing in due:
            win(bracket, pairing, dice.randrange(2))
        if dice.random() < dropout_rate:
            bracket.gone.add(dice.choice(list(wins)))


@pytest.mark.parametrize("dropout_rate", [0, 0.3])
@pytest.mark.parametrize("count", range(3, 9))
def test_each_round_is_the_best_that_keeps_the_most_rounds_free_of_repeats(count, dropout_rate):
    for seed in range(40):
        bracket, met = new(TournamentFormat.SWISS, count, swiss_rounds=3 + seed % 5), frozenset()
        for pairs, wins in paired_rounds(bracket, Random(seed), dropout_rate):
            seeds = (*sorted(wins), *[NOBODY] * (len(wins) % 2))
            left = bracket.rounds - len(bracket.swiss_rounds) + 1
            possible = max(n for n in range(left + 1) if can_play(seeds, met, n))
            assert sorted(seed for pair in pairs for seed in pair) == sorted(seeds)
            assert possible == left or bracket.gone
            if possible:
                rounds = all_rounds(seeds, met)
                allowed = [each for each in rounds if can_play(seeds, met | each, possible - 1)]
                assert frozenset(pairs) in allowed
                assert faults(pairs, wins) == min(faults(each, wins) for each in allowed)
            met |= set(pairs)


@pytest.mark.parametrize(("count", "runs"), [(5, 200), *((n, 20) for n in range(6, 18))])
def test_the_usual_number_of_rounds_leaves_at_most_one_unbeaten(count, runs):
    for seed in range(runs):
        bracket = new(TournamentFormat.SWISS, count)
        play_out(bracket, at_random(seed))
        assert sum(standing.lost == 0 for standing in standings(bracket, ())) <= 1


def test_eight_entrants_meet_their_equals_in_the_first_three_of_five_rounds():
    for seed in range(30):
        rounds = paired_rounds(new(TournamentFormat.SWISS, 8, swiss_rounds=5), Random(seed), 0)
        assert [faults(pairs, wins)[1] for pairs, wins in list(rounds)[:3]] == [0, 0, 0]


@pytest.mark.parametrize("stored", [1, 3, 6])
def test_a_swiss_that_began_on_a_fixed_schedule_keeps_its_rounds_and_goes_on(stored):
    bracket = new(TournamentFormat.SWISS, 9, swiss_rounds=9)
    bracket.swiss_rounds = circle(9)[:stored]
    play_out(bracket, at_random(stored))
    assert bracket.swiss_rounds[:stored] == circle(9)[:stored]
    assert len({pair for pairs in bracket.swiss_rounds for pair in pairs}) == 9 * 5


def test_nothing_repeats_even_when_the_look_ahead_gives_up(monkeypatch):
    monkeypatch.setattr(swiss, "MAX_CANDIDATES", 0)
    for seed in range(10):
        bracket = new(TournamentFormat.SWISS, 10, swiss_rounds=9)
        play_out(bracket, at_random(seed))
        assert len({pair for pairs in bracket.swiss_rounds for pair in pairs}) == 9 * 5


def test_the_largest_field_is_paired_by_score_with_no_search(monkeypatch):
    monkeypatch.delattr(swiss, "ScheduleSearch")
    rounds = paired_rounds(new(TournamentFormat.SWISS, 256, swiss_rounds=20), Random(1), 0)
    for _ in range(3):
        assert faults(*next(rounds)) == (0, 0, 0)
