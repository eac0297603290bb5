"""Fills an arcade's database. Some matches go through `stats` itself, and the rest are copies."""

from datetime import timedelta
from random import Random
from uuid import UUID, uuid4

from django.conf import settings
from django.db import connection, models, transaction
from django.test import Client
from django.utils import timezone

from fliperama.contracts.catalogue import find_game
from fliperama.contracts.matches import Fixture, MatchKind, Occupant
from fliperama.services.accounts import players
from fliperama.services.accounts.models import Player, User
from fliperama.services.stats import ranking_updates, recording, reports
from fliperama.services.stats.models import (
    MatchOpponent,
    Participation,
    PersonalBest,
    Rating,
    RecordedMatch,
)
from tools.harness.finished_matches import finish

ORIGINALS = 100
RIVALS = 10
MATCHES_PER_PLAYER = 10
BOARD = "score.sunset-drive.medium"


def fill(matches: int) -> dict[str, str]:
    """Returns the cookies of a regular, who has played in half of all the matches."""
    regular, *rivals = (
        _register(name) for name in ("regular", *(f"rival{n}" for n in range(RIVALS)))
    )
    dice = Random(1)
    with transaction.atomic():
        for number in range(ORIGINALS):
            first, second = dice.sample(rivals, 2)
            _play(number, (regular if number % 2 else first).id, second.id)
    while RecordedMatch.objects.filter(
        models.Q(is_settled=False) | models.Q(study__isnull=True)
    ).exists():
        ranking_updates.settle_new_matches()
        reports.study_new_matches()
    with transaction.atomic():
        _copy_matches(matches // ORIGINALS - 1)
        _crowd_the_boards(matches // MATCHES_PER_PLAYER, dice)
    assert RecordedMatch.objects.count() == matches
    assert regular.user is not None
    client = Client()
    client.force_login(regular.user)
    connection.close()
    return {settings.SESSION_COOKIE_NAME: client.cookies[settings.SESSION_COOKIE_NAME].value}


def _register(name: str) -> Player:
    return players.create(User.objects.create(username=name, email=f"{name}@example.org"))


def _play(number: int, *seated: UUID) -> None:
    game, mode = ("smasher", "attack") if number % 5 == 0 else ("pong", "duel")
    rules = find_game(game).mode(mode)
    occupants = tuple(Occupant(player_id) for player_id in seated[: rules.seats])
    kind = MatchKind.ONLINE if rules.seats > 1 else MatchKind.SOLO
    options, is_rated = rules.checked_options({}), kind is MatchKind.ONLINE and number % 3 > 0
    fixture = Fixture(uuid4(), game, mode, options, kind, occupants, is_rated=is_rated)
    at = timezone.now() - timedelta(minutes=10 * (ORIGINALS - number))
    recording.record_match(finish(fixture, ["medium"] * rules.seats, number % 10, at))


def _copy_matches(times: int) -> None:
    """Each set of copies is a day older than the last. The ORM would take minutes over this."""
    earlier = "datetime(finished_at, -n || ' days')"
    # A copy's ids follow from the original's, so that the three tables still agree.
    match_id = "substr({0}, 1, 24) || printf('%08x', n)".format
    row_id = f"{{0}} + n * {4 * ORIGINALS}".format
    changes: dict[type[models.Model], dict[str, str]] = {
        RecordedMatch: {"match_id": match_id("match_id")},
        Participation: {"id": row_id("id"), "match_id": match_id("match_id")},
        MatchOpponent: {"id": row_id("id"), "participation_id": row_id("participation_id")},
    }
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA cache_size = -200000")
        for model, changed in changes.items():
            table, columns = model._meta.db_table, [str(f.column) for f in model._meta.fields]
            values = ({"finished_at": earlier} | changed).get
            cursor.execute(
                f"WITH RECURSIVE sets(n) AS (SELECT 1 UNION SELECT n + 1 FROM sets LIMIT {times}) "
                f"INSERT INTO {table} ({', '.join(columns)}) "
                f"SELECT {', '.join(values(c, c) for c in columns)} FROM sets, {table}"
            )


def _crowd_the_boards(count: int, dice: Random) -> None:
    crowd = Player.objects.bulk_create(Player(guest_name=f"Player {n}") for n in range(count))
    rating, mark = Rating.objects.values()[0], PersonalBest.objects.filter(board=BOARD).values()[0]
    ratings, marks = [], []
    for player in crowd:
        points, score = round(dice.gauss(1500, 200)), dice.randrange(2 * mark["value"])
        own = {"id": None, "player_id": player.id}
        ratings.append(Rating(**dict(rating) | own | {"rating": points, "points": points}))
        marks.append(PersonalBest(**dict(mark) | own | {"value": score, "merit": score}))
    Rating.objects.bulk_create(ratings)
    PersonalBest.objects.bulk_create(marks)
