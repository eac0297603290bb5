"""The rate limiter, with either store, and the limits that no other test reaches."""

from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from fliperama import bus
from fliperama.contracts.lobby import OpenRoom
from fliperama.contracts.matches import MatchKind
from fliperama.contracts.messages import Refusal
from fliperama.contracts.social import Invite
from fliperama.contracts.songs import JobStep
from fliperama.runtime import rate_limits
from fliperama.runtime.models import RateLimitUsage
from fliperama.runtime.rate_limits import DatabaseRateStore, MemoryRateStore, RateLimiter
from fliperama.services.songs import uploads

pytestmark = pytest.mark.usefixtures("database")
each_store = pytest.mark.parametrize("store", [DatabaseRateStore, MemoryRateStore])


@pytest.fixture
def allowed_at(monkeypatch):
    """Tries the limiter at each of the given seconds, and returns those that it allowed."""
    start = timezone.now()

    def attempt(limiter, second, caller):
        monkeypatch.setattr(timezone, "now", lambda: start + timedelta(seconds=second))
        return limiter.try_spend(caller)

    return lambda limiter, seconds, caller="ana": [
        second for second in seconds if attempt(limiter, second, caller)
    ]


@each_store
def test_no_window_holds_more_than_the_limit_and_refused_attempts_do_not_count(store, allowed_at):
    limiter = RateLimiter("test", 3, 60, store=store())
    assert allowed_at(limiter, [0, 50, 55, 59, 60, 61, 109, 110]) == [0, 50, 55, 60, 110]
    assert allowed_at(limiter, [110] * 4, "bia") == [110] * 3


@each_store
def test_spacing_allows_a_burst_and_then_a_steady_rate(store, allowed_at):
    limiter = RateLimiter("test", 3, 2, spacing_s=2, store=store())
    assert allowed_at(limiter, [0] * 4 + [1, 2, 2, 3, 4, 4]) == [0, 0, 0, 2, 4]
    assert allowed_at(limiter, [10] * 4) == [10] * 3


@each_store
def test_a_refund_frees_one_slot_and_gives_no_credit(store, allowed_at):
    limiter = RateLimiter("test", 2, 60, store=store())
    limiter.refund("ana")
    assert allowed_at(limiter, [0, 1, 2]) == [0, 1]
    limiter.refund("ana")
    assert allowed_at(limiter, [3, 4]) == [3]


def test_a_use_is_undone_with_the_transaction_that_made_it(allowed_at):
    limiter = RateLimiter("test", 1, 60)
    with transaction.atomic():
        limiter.spend("ana")
        transaction.set_rollback(True)
    assert allowed_at(limiter, [0, 1]) == [0]


def test_both_stores_forget_callers_whose_slots_are_all_free(allowed_at):
    in_memory = RateLimiter("test", 1, 60, store=MemoryRateStore())
    for second, caller in [(0, "ana"), (1, "bia"), (30, "caio"), (62, "dora")]:
        for limiter in (in_memory, RateLimiter("test", 1, 60)):
            allowed_at(limiter, [second], caller)
    rate_limits.delete_expired_usage()
    assert (len(in_memory.store._slots), RateLimitUsage.objects.count()) == (2, 2)


def test_a_host_sends_thirty_invitations_a_minute_and_a_repeat_is_not_counted(guest):
    host, friends = guest(), [guest().player_id for _ in range(31)]
    code = bus.ask(OpenRoom(host, "pong", "duel", {}, MatchKind.ONLINE)).code
    for friend in [friends[0], *friends[:30]]:
        bus.ask(Invite(host, code, friend))
    with pytest.raises(Refusal, match="too_fast"):
        bus.ask(Invite(host, code, friends[30]))


def test_a_player_starts_two_hundred_song_jobs_an_hour(guest):
    actor = guest()
    with transaction.atomic():
        for _ in range(200):
            uploads.open_job(actor, "song", step=JobStep.DONE)
        with pytest.raises(Refusal, match="too_many_uploads"):
            uploads.open_job(actor, "song")
