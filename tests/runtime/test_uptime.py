"""Outages are detected, and deadlines are extended by their length."""

import math
from dataclasses import replace
from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from fliperama import bus
from fliperama.bus import outbox
from fliperama.contracts.health import SLOWNESS_TOPIC, RunningSlowly
from fliperama.contracts.lobby import OpenRoom
from fliperama.contracts.matches import MatchKind
from fliperama.contracts.messages import Refusal
from fliperama.contracts.social import AnswerInvitation, Invite
from fliperama.contracts.tournaments.state import TournamentPhase
from fliperama.runtime import periodic_jobs, scheduler
from fliperama.runtime import uptime as uptime_module
from fliperama.runtime.models import Heartbeat
from fliperama.runtime.uptime import OutageDetector
from fliperama.services.lobby.models import Invitation
from fliperama.services.matches.models import Match
from fliperama.services.tournaments.models import Series, Tournament
from tests.services.tournaments.driver import TournamentDriver
from tools.cluster.processes import free_port
from tools.harness.arcade import wait_for

HOUR = timedelta(hours=1)


def test_after_an_hour_down_every_deadline_has_the_time_that_it_had(guest, monkeypatch):
    night = TournamentDriver(guest, 4).start()
    night.begin(0, 3)
    missed = TournamentDriver(guest, 2, starts_at=timezone.now() + HOUR / 2)
    nearly_missed = TournamentDriver(
        guest, 2, starts_at=timezone.now() + HOUR + timedelta(minutes=1)
    )
    host, friend = guest(), guest()
    code = bus.ask(OpenRoom(host, "pong", "duel", {}, MatchKind.ONLINE)).code
    bus.ask(Invite(host, code, friend.player_id))
    outbox.relay()
    OutageDetector().check()
    for model, field in [
        (Heartbeat, "at"),
        (Series, "deadline"),
        (Tournament, "starts_at"),
        (Invitation, "expires_at"),
        (Match, "expires_at"),
    ]:
        model.objects.update(**{field: F(field) - HOUR})

    monkeypatch.setattr(scheduler, "uptime", OutageDetector())
    monkeypatch.setattr(scheduler, "POLL_S", 0.01)
    has_run = set()

    def counted(job):
        return replace(job, interval_s=0, run=lambda: (job.run(), has_run.add(job)))

    deadline_jobs = {job for job in periodic_jobs.registered if job.is_deadline}
    monkeypatch.setattr(periodic_jobs, "registered", [counted(job) for job in deadline_jobs])
    restarted = scheduler.Scheduler(relays_outbox=True)
    restarted.start()
    wait_for(lambda: has_run == deadline_jobs, "every deadline job")
    restarted.stop()
    OutageDetector().check()  # A second instance must not give the time back again.

    def seconds_left(deadline):
        return (deadline - timezone.now()).total_seconds()

    assert 120 < seconds_left(night.series("winners-1-2").deadline) <= 180
    assert 60 < seconds_left(Match.objects.get().expires_at) <= 120
    for tournament in (missed, nearly_missed):
        assert 240 < seconds_left(tournament.info().summary.settings.starts_at) <= 300
    assert missed.info().summary.phase is TournamentPhase.OPEN
    assert bus.ask(AnswerInvitation(friend, Invitation.objects.get().id, True)) == code


def test_an_overload_is_given_back_however_short(guest, monkeypatch):
    monkeypatch.setattr(uptime_module, "CHECK_INTERVAL_S", 0)
    night, detector = TournamentDriver(guest, 2).start(), OutageDetector()
    detector.watch()
    detector.check()
    deadline = night.series("winners-1-1").deadline
    Heartbeat.objects.update(at=timezone.now() - timedelta(seconds=2))
    monkeypatch.setattr(uptime_module, "SLOWNESS_LASTS_S", 60)
    bus.push_now(SLOWNESS_TOPIC, RunningSlowly())
    detector.check()
    assert (detector.seconds_since_outage, night.series("winners-1-1").deadline) == (0, deadline)
    monkeypatch.setattr(uptime_module, "SLOWNESS_LASTS_S", 0)
    monkeypatch.setattr(uptime_module, "MIN_OUTAGE_S", 60)
    bus.push_now(SLOWNESS_TOPIC, RunningSlowly())
    detector.check()
    assert detector.seconds_since_outage > 0
    assert night.series("winners-1-1").deadline >= deadline + timedelta(seconds=2)


@pytest.mark.cluster
def test_a_cluster_without_its_pages_counts_as_down(join_nats):
    join_nats("tournaments", "accounts")
    uptime = OutageDetector()
    uptime.watch()
    with pytest.raises(Refusal):
        uptime.check()
    assert uptime.seconds_since_outage == 0
    join_nats("web")
    uptime.check()
    assert uptime.seconds_since_outage > 0


def test_an_arcade_whose_proxy_is_down_counts_as_down(database, settings, arcade):
    uptime, settings.PROXY_ADDRESS = OutageDetector(), f"127.0.0.1:{free_port()}"
    with pytest.raises(Refusal):
        uptime.check()
    settings.PROXY_ADDRESS = f"127.0.0.1:{arcade.port}"
    uptime.check()
    assert 0 < uptime.seconds_since_outage < math.inf
