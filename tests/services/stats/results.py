"""Finished matches for tests, delivered as the arcade delivers them."""

from uuid import uuid4

from django.db import transaction
from django.utils import timezone

from fliperama import bus
from fliperama.bus import outbox
from fliperama.contracts.accounts import Role
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.matches import Fixture, MatchKind, Occupant
from fliperama.services.stats import ranking_updates, reports
from tests.services.accounts.people import client_as
from tools.harness.finished_matches import finish

FIRST_WINS = ("hard", "easy")
SECOND_WINS = ("easy", "hard")


def member(name):
    """A registered player's browser, with its `actor`."""
    client = client_as(Role.PLAYER, name)
    client.actor = client.get("/statistics/").context["actor"]
    return client


def result(*seated, game="pong", mode="duel", levels=FIRST_WINS, at=None, seed=1, **terms):
    """A seat is an actor's, or with None the AI's."""
    occupants = tuple(Occupant(who.player_id) if who else Occupant(None, "easy") for who in seated)
    options = find_game(game).mode(mode).checked_options(terms.pop("options", {}))
    kind = terms.pop("kind", MatchKind.ONLINE if len(seated) > 1 else MatchKind.SOLO)
    fixture = Fixture(uuid4(), game, mode, options, kind, occupants, **terms)
    return finish(fixture, (levels * 2)[: len(seated)], seed, at or timezone.now())


def deliver(*events):
    with transaction.atomic():
        for event in events:
            bus.publish(event)
    outbox.relay()
    ranking_updates.settle_new_matches()
    for _ in range(0, len(events) + 1, reports.STUDIES_PER_RUN):
        reports.study_new_matches()


def played(*seated, **terms):
    """Returns the match's id."""
    deliver(event := result(*seated, **terms))
    return event.fixture.match_id
