import heapq
from itertools import pairwise
from random import Random
from statistics import mean

import pytest

from fliperama.services.tournaments.formats import arena, arena_pairing
from fliperama.services.tournaments.formats.arena import Meeting
from fliperama.services.tournaments.formats.arena_pairing import Candidate


def record(outcomes):
    return arena.record_of([Meeting(0, "LDW".index(letter) - 1) for letter in outcomes])


@pytest.mark.parametrize(
    ("outcomes", "points"),
    [("", 0), ("WDL", 3), ("WW", 4), ("WWW", 8), ("WWD", 6), ("WWDW", 8), ("WWLWWWW", 16)],
)
def test_points_are_doubled_after_two_wins_in_a_row(outcomes, points):
    assert record(outcomes).points == points


def test_the_table_goes_by_points_then_wins_and_has_the_disqualified_last():
    records = {1: record(""), 2: record("DD"), 3: record("W"), 4: record("WW"), 5: record("L")}
    assert arena.ranked(records, disqualified={4}) == [3, 2, 5, 1, 4]


def test_a_team_adds_up_only_its_best_scores():
    table = arena.team_standings([(0, 4), (0, 4), (0, 4), (1, 9), (2, 8)], 4, counted=2)
    assert [(s.team, s.place, s.points, s.member_count) for s in table] == [
        (1, 1, 9, 1),
        (0, 2, 8, 3),
        (2, 2, 8, 1),
        (3, 4, 0, 0),
    ]


def test_neighbours_in_the_table_meet():
    ranks = {1: 0.9, 2: 0.1, 3: 1, 4: 0}
    assert arena_pairing.pair([Candidate(n, r, 0) for n, r in ranks.items()]) == [(4, 2), (1, 3)]


def test_whoever_has_waited_longest_is_not_the_one_left_out():
    field = [Candidate(1, 0, 0), Candidate(2, 0.1, 0), Candidate(3, 1, 20)]
    assert arena_pairing.pair(field) == [(2, 3)]


def test_a_rematch_waits_unless_nobody_else_could_come():
    def just_met(waited_s, times=1):
        return [Candidate(1, 0, waited_s, (2,) * times), Candidate(2, 1, waited_s, (1,) * times)]

    assert arena_pairing.pair(just_met(2)) == arena_pairing.pair(just_met(5, times=2)) == []
    assert arena_pairing.pair(just_met(5)) == [(1, 2)]
    assert arena_pairing.pair(just_met(0), has_alternatives=False) == [(1, 2)]


def test_a_close_opponent_is_worth_a_moment_but_only_to_someone_who_has_not_waited():
    def field(waited_s):
        free = [Candidate(1, 0, waited_s), Candidate(4, 1, waited_s)]
        return [*free, Candidate(2, 0.05, -1), Candidate(3, 0.95, -1)]

    assert arena_pairing.pair(field(0)) == []
    assert arena_pairing.pair(field(5)) == [(1, 4)]


def test_teammates_meet_only_if_there_is_nobody_else():
    field = [Candidate(n, n / 3, 0, team=n // 2) for n in range(4)]
    assert all(a // 2 != b // 2 for a, b in arena_pairing.pair(field))
    assert arena_pairing.pair(field[:2]) == [(0, 1)]


def simulate(count, minutes):
    """Matches of 40 to 100 s. Returns each one's meetings, the waits and the pairs' distances."""
    dice, meetings = Random(count), {n: [] for n in range(count)}
    free_at, ends, waits, distances = dict.fromkeys(meetings, 0), [], [], []
    records = {n: arena.ArenaRecord() for n in meetings}
    for now in range(60 * minutes):
        while ends and ends[0][0] <= now:
            _, winner, loser = heapq.heappop(ends)
            for who, other, outcome in ((winner, loser, 1), (loser, winner, -1)):
                meetings[who].append(Meeting(other, outcome))
                records[who], free_at[who] = arena.record_of(meetings[who]), now + 3.5
        ranks = {who: place / (count - 1) for place, who in enumerate(arena.ranked(records))}
        field = [
            Candidate(n, ranks[n], now - at, records[n].opponents) for n, at in free_at.items()
        ]
        for pair in arena_pairing.pair(field):
            waits += [now - free_at.pop(who) + 3.5 for who in pair]
            distances.append(abs(ranks[pair[0]] - ranks[pair[1]]))
            heapq.heappush(ends, (now + dice.randint(40, 100), *dice.sample(pair, 2)))
    return meetings, sorted(waits), distances


def test_two_hundred_hardly_wait_and_meet_new_opponents_near_them():
    meetings, waits, distances = simulate(200, minutes=10)
    assert waits[int(0.95 * len(waits))] < 7
    assert mean(distances) < 0.25  # Pairing at random would give a third.
    for own in meetings.values():
        assert all(a.opponent_id != b.opponent_id for a, b in pairwise(own))


@pytest.mark.parametrize("count", [3, 4, 5, 6])
def test_a_few_share_the_play_evenly_and_all_meet(count):
    meetings, _, _ = simulate(count, minutes=45)
    played = [len(own) for own in meetings.values()]
    assert min(played) >= 0.8 * max(played)
    seated = count - count % 2
    assert sum(played) * 70 >= 0.8 * seated * 45 * 60
    assert all(len({m.opponent_id for m in own}) == count - 1 for own in meetings.values())
