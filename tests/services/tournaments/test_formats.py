"""Every format at 2 to 33 entrants, with random results, withdrawals and corrections."""

from collections import Counter
from functools import cache
from itertools import combinations
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.tournaments.settings import TournamentFormat, TournamentSettings
from fliperama.contracts.tournaments.state import BracketSection, DecidedBy
from fliperama.services.tournaments.formats.bracket import Bracket, SeriesResult, next_up
from fliperama.services.tournaments.formats.estimate import series_to_go
from fliperama.services.tournaments.formats.layout import NOBODY
from fliperama.services.tournaments.formats.standings import standings
from tests.services.tournaments.driver import BRACKET_FORMATS

COUNTS = range(2, 34)
every_format = pytest.mark.parametrize("kind", BRACKET_FORMATS)


def new(kind, count, **terms):
    return Bracket(
        TournamentSettings(name="Cup", game="pong", options={}, format=kind, **terms), count
    )


def win(bracket, pairing, side, wins=1):
    bracket.results[pairing.slot.key] = SeriesResult(
        side, DecidedBy.PLAYED, (wins * (1 - side), wins * side)
    )


def play_out(bracket, choose):
    """Returns the series in the order in which they were played."""
    played = []
    while due := next_up(bracket.settle().values(), busy=()):
        for pairing in due:
            win(bracket, pairing, choose(pairing))
        played += due
    assert all(pairing.result for pairing in bracket.pairings().values())
    return played


def at_random(seed):
    dice = Random(seed)
    return lambda pairing: dice.randrange(2)


def better_seed(pairing):
    return pairing.sides.index(min(pairing.sides))


def places(bracket, disqualified=()):
    return {standing.entrant_id: standing.place for standing in standings(bracket, disqualified)}


def to_go(bracket):
    return series_to_go(bracket, bracket.pairings(), standings(bracket, ()))


class Simulation:
    """Series overlap and end in any order, while the GM and the entrants get in the way."""

    def __init__(self, bracket, dice, mishaps):
        self.bracket, self.dice, self.mishaps, self.live = bracket, dice, mishaps, {}

    def step(self):
        pairings = self.bracket.settle()
        self.live = {key: m for key, m in self.live.items() if key not in self.bracket.results}
        assert all(pairings[key] == pairing for key, pairing in self.live.items())
        busy = [seed for pairing in self.live.values() for seed in pairing.sides]
        self.live |= {pairing.slot.key: pairing for pairing in next_up(pairings.values(), busy)}
        playing = [seed for pairing in self.live.values() for seed in pairing.sides]
        assert len(set(playing)) == len(playing)
        assert self.bracket.gone.isdisjoint(playing)
        if not self.live:
            return False
        if self.mishaps and self.dice.random() < 0.3:
            self.mishaps -= 1
            self.dice.choice([self.withdraw, self.stay_away, self.overrule, self.overrule])()
        else:
            win(self.bracket, self.dice.choice(list(self.live.values())), self.dice.randrange(2))
        return True

    def withdraw(self):
        both = self.dice.choice(list(self.live.values())).sides
        self.bracket.gone.update(
            self.dice.choice([both, [self.dice.randrange(self.bracket.count)]])
        )

    def stay_away(self):
        result = SeriesResult(self.dice.choice([0, 1, None]), DecidedBy.NO_SHOW)
        self.bracket.results[self.dice.choice(list(self.live))] = result

    def overrule(self):
        pairings, before = self.bracket.pairings(), dict(self.bracket.results)
        decided = [
            key for key, v in before.items() if v.how in (DecidedBy.PLAYED, DecidedBy.NO_SHOW)
        ]
        if not decided:
            return
        key = self.dice.choice(decided[-4:])
        begun = [other for other in self.live if self.dice.random() < 0.3]
        try:
            later = self.bracket.undo(key, begun)
        except Refusal as refusal:
            blocker, reason = refusal.detail, refusal.reason
        else:
            self.live = {other: m for other, m in self.live.items() if other not in later}
            if self.dice.random() < 0.7:
                win(self.bracket, pairings[key], self.dice.randrange(2))
            return
        assert (reason, self.bracket.results) == (Reason.IN_THE_WAY, before)
        assert blocker in begun or before[blocker].how is DecidedBy.PLAYED


@every_format
@pytest.mark.parametrize("nights", [30, pytest.param(150, marks=pytest.mark.slow)])
def test_it_always_ends_and_nobody_is_in_two_series_at_once(kind, nights):
    @settings(max_examples=nights, deadline=None)
    @given(st.integers(2, 33), st.integers(), st.integers(0, 20), st.booleans())
    def check(count, seed, mishaps, has_third):
        play_a_night(kind, count, seed, mishaps, has_third)

    check()


def play_a_night(kind, count, seed, mishaps, has_third):
    bracket = new(kind, count, has_third_place=has_third)
    cup, steps = Simulation(bracket, Random(seed), mishaps), 0
    while cup.step():
        steps += 1
        assert steps <= count * count + 20 * (count + 2)
    pairings = bracket.pairings().values()
    assert all(pairing.result for pairing in pairings)
    assert all(min(m.sides) >= 0 for m in pairings if m.result.how is DecidedBy.PLAYED)
    assert sorted(places(bracket)) == list(range(count))
    first = [standing for standing in standings(bracket, ()) if standing.place == 1]
    assert len(first) == 1 or all(standing.is_out for standing in first)
    assert first
    assert to_go(bracket) == 0 or count - len(bracket.gone) < 2


@pytest.mark.parametrize("count", COUNTS)
def test_each_format_plays_the_number_of_series_that_it_should(count):
    for seed in range(5):
        assert len(play_out(new(TournamentFormat.SINGLE, count), at_random(seed))) == count - 1
        with_third = play_out(
            new(TournamentFormat.SINGLE, count, has_third_place=True), at_random(seed)
        )
        assert len(with_third) == count - 1 + (count >= 4)
        double = new(TournamentFormat.DOUBLE, count)
        played = play_out(double, at_random(seed))
        is_reset = double.results["final-1-1"].winner == 1
        assert len(played) == 2 * count - 2 + is_reset
        champion, *others = standings(double, ())
        assert (champion.lost, {other.lost for other in others}) == (is_reset, {2})
    pairs = [
        pairing.sides
        for pairing in play_out(new(TournamentFormat.ROUND_ROBIN, count), at_random(0))
    ]
    assert sorted(pairs) == list(combinations(range(count), 2))


@pytest.mark.parametrize("count", COUNTS)
def test_the_top_two_seeds_can_first_meet_in_the_final(count):
    for kind in (TournamentFormat.SINGLE, TournamentFormat.DOUBLE, TournamentFormat.ROUND_ROBIN):
        bracket = new(kind, count)
        first = next(m for m in play_out(bracket, better_seed) if set(m.sides) == {0, 1})
        assert first.slot.round == bracket.rounds
        assert first.slot.section in (BracketSection.WINNERS, BracketSection.GROUP)
        assert list(places(bracket).items())[:2] == [(0, 1), (1, 2)]


@pytest.mark.parametrize("count", COUNTS)
def test_swiss_repeats_no_pairing_and_no_bye_however_many_rounds_it_has(count):
    for rounds in {0, count // 2, count // 2 + 2, 20}:
        bracket = new(TournamentFormat.SWISS, count, swiss_rounds=min(rounds, 20))
        play_out(bracket, at_random(rounds))
        pairs = [pair for pairs in bracket.swiss_rounds for pair in pairs]
        assert len(set(pairs)) == len(pairs) == bracket.rounds * ((count + 1) // 2)


@cache
def can_pair(seeds, met):
    return not seeds or any(
        frozenset((seeds[0], other)) not in met
        and can_pair(tuple(seed for seed in seeds[1:] if seed != other), met)
        for other in seeds[1:]
    )


def test_after_withdrawals_swiss_repeats_only_where_no_pairing_avoids_it():
    forced = 0
    for seed in range(150):
        dice, bracket = Random(seed), new(TournamentFormat.SWISS, 5 + seed % 6, swiss_rounds=6)

        def choose(pairing, dice=dice, bracket=bracket):
            if dice.random() < 0.15:
                bracket.gone.add(dice.choice(pairing.sides))
            return dice.randrange(2)

        play_out(bracket, choose)
        met = frozenset()
        for pairs in bracket.swiss_rounds:
            is_repeat = not met.isdisjoint(map(frozenset, pairs))
            assert is_repeat != can_pair(tuple(seed for pair in pairs for seed in pair), met)
            forced += is_repeat
            met |= set(map(frozenset, pairs))
    assert forced > 0


def test_swiss_pairs_like_scores_and_gives_the_bye_to_the_last():
    bracket = new(TournamentFormat.SWISS, 9)
    play_out(bracket, better_seed)
    assert bracket.swiss_rounds[0] == [(0, 4), (1, 5), (2, 6), (3, 7), (8, NOBODY)]
    bracket = new(TournamentFormat.SWISS, 16)
    wins = Counter()
    for pairing in play_out(bracket, at_random(1)):
        assert wins[pairing.sides[0]] == wins[pairing.sides[1]]
        wins[pairing.sides[bracket.results[pairing.slot.key].winner]] += 1
    assert [standing.won for standing in standings(bracket, ())[:2]] == [4, 3]


def test_an_elimination_places_entrants_by_how_far_they_got():
    single = new(TournamentFormat.SINGLE, 8, has_third_place=True)
    double = new(TournamentFormat.DOUBLE, 8)
    for bracket in (single, double):
        play_out(bracket, better_seed)
    assert list(places(single).items()) == list(enumerate([1, 2, 3, 4, 5, 5, 5, 5]))
    assert list(places(double).items()) == list(enumerate([1, 2, 3, 4, 5, 5, 7, 7]))
    assert places(single, disqualified=[1])[1] == 8


def test_while_an_elimination_runs_the_unbeaten_stand_above_the_beaten():
    bracket = new(TournamentFormat.DOUBLE, 5)
    win(bracket, bracket.settle()["winners-1-2"], 0)
    bracket.settle()
    assert places(bracket) == {0: 1, 1: 1, 2: 1, 3: 1, 4: 5}  # A bye reaches round 2 as a win does.
    win(bracket, bracket.settle()["winners-2-2"], 0)
    bracket.settle()
    assert places(bracket) == {1: 1, 0: 2, 3: 2, 2: 4, 4: 4}


def test_round_robin_breaks_ties_between_the_tied_and_then_by_difference():
    bracket = new(TournamentFormat.ROUND_ROBIN, 4)
    winners = {(0, 1): 1, (0, 2): 0, (0, 3): 0, (1, 2): 1, (1, 3): 0, (2, 3): 1}
    play_out(bracket, lambda pairing: winners[pairing.sides])
    assert list(places(bracket)) == [1, 0, 3, 2]
    circle = new(TournamentFormat.ROUND_ROBIN, 3)
    for pairing in circle.pairings().values():
        side, wins = {(0, 1): (0, 1), (1, 2): (0, 1), (0, 2): (1, 3)}[pairing.sides]
        win(circle, pairing, side, wins)
    assert list(places(circle)) == [2, 1, 0]


def test_the_estimate_counts_series_that_must_follow_one_another():
    counts = {kind: new(kind, 8) for kind in BRACKET_FORMATS}
    for bracket in counts.values():
        bracket.settle()
    assert [to_go(bracket) for bracket in counts.values()] == [3, 7, 7, 3]


@every_format
def test_the_largest_tournament_starts(kind):
    assert len(next_up(new(kind, 256).settle().values(), busy=())) == 128
