from datetime import timedelta
from functools import partial

import pytest
from django.utils import timezone

from fliperama import bus
from fliperama.contracts.social import SeekOpponent
from fliperama.services.lobby.models import Seeker
from tests.services.stats.results import member, played
from tests.services.tournaments.driver import all_at_once


def seek(actor):
    return bus.ask(SeekOpponent(actor, "pong")).room_code


def wait(seconds):
    Seeker.objects.update(since=timezone.now() - timedelta(seconds=seconds))


@pytest.fixture
def unequal(database):
    """Rated 1662 and 1338."""
    strong, weak = member("strong").actor, member("weak").actor
    played(strong, weak, is_rated=True)
    return strong, weak


def test_distant_ratings_meet_only_after_a_wait(unequal):
    strong, weak = unequal
    assert (seek(strong), seek(weak)) == (None, None)
    wait(10)
    assert seek(strong) == seek(weak) is not None


def test_the_nearest_rating_is_chosen_over_the_longest_wait(unequal):
    strong, weak = unequal
    peer = member("peer").actor
    played(member("victor").actor, peer, is_rated=True)
    assert (seek(strong), seek(weak)) == (None, None)
    wait(60)
    assert seek(peer) == seek(weak) is not None


def test_a_registered_player_gets_a_registered_rival_where_there_is_one(unequal, guest):
    (strong, _), visitor, newcomer = unequal, guest(), member("newcomer").actor
    assert (seek(visitor), seek(strong)) == (None, None)
    wait(60)
    assert seek(newcomer) == seek(strong) is not None


@pytest.mark.postgresql
def test_two_who_ask_again_at_the_same_moment_both_keep_waiting(unequal):
    for _ in range(10):
        wait(0)
        all_at_once(*(partial(seek, who) for who in unequal))
    assert [seeker.room_code for seeker in Seeker.objects.all()] == ["", ""]
