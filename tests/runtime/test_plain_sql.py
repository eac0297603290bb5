"""Plain SQL reads and writes what the ORM does."""

from datetime import timedelta
from uuid import uuid4

import pytest
from django.db import transaction
from django.forms import model_to_dict
from django.utils import timezone

from fliperama.runtime import plain_sql
from fliperama.services.tournaments.models import Follower, Tournament

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def stored():
    settings = {"name": 'Zé\'s "100%s"', "sizes": [1, None]}
    return Tournament.objects.create(code="ABC", gm_id=uuid4(), settings_json=settings)


def test_an_instance_is_read_and_updated_with_every_kind_of_column(stored):
    with transaction.atomic():
        found = plain_sql.select_one(Tournament, "code = %s", "ABC", for_update=True)
    assert model_to_dict(found) == model_to_dict(stored)
    found.epoch, found.swiss_rounds = uuid4(), [[[0, 1]]]
    found.started_at = timezone.now() + timedelta(days=1)
    plain_sql.update(found, "epoch", "swiss_rounds", "started_at")
    assert model_to_dict(Tournament.objects.get()) == model_to_dict(found)
    assert plain_sql.select_one(Tournament, "started_at > %s", timezone.now()) == stored
    assert plain_sql.select_one(Tournament, "started_at < %s", timezone.now()) is None


def test_a_conflicting_row_is_left_out_and_only_those_named_are_deleted(stored):
    first, second = uuid4(), uuid4()
    rows = [{"tournament_id": "ABC", "player_id": who} for who in (first, second, first)]
    plain_sql.insert(Follower, rows)
    assert Follower.objects.count() == 2
    plain_sql.delete(Follower, "player_id IN %s", {first})
    assert Follower.objects.get().player_id == second
