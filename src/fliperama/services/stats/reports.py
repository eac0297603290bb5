"""Plays each replay through once, and answers for one match: its report and its replay."""

import logging
from uuid import UUID

import msgspec
from django.db import transaction

from fliperama.bus import blobs, handles
from fliperama.contracts.analysis import Study
from fliperama.contracts.catalogue import find_game, games
from fliperama.contracts.messages import Refusal, RefusalReason
from fliperama.contracts.replay import BadReplay, read_replay
from fliperama.contracts.stats import FindReplay, GetMatchReport, MatchReport, RatingChange
from fliperama.runtime.periodic_jobs import every
from fliperama.services.stats.careers import own_seats
from fliperama.services.stats.models import Record

STUDIES_PER_TURN = 5
"""Few, because the thread that runs chores also delivers events."""

logger = logging.getLogger(__name__)


@handles(GetMatchReport)
def get_match_report(request: GetMatchReport) -> MatchReport:
    record = _find(request.match_id)
    match = record.info()
    changes = {
        seat: RatingChange(appearance.rating_before, appearance.rating_after)
        for appearance in record.appearance_set.all()
        for seat in match.fixture.seats_of(appearance.player_id)
        if appearance.rating_before is not None and appearance.rating_after is not None
    }
    found = study(record) if record.study is None else msgspec.convert(record.study, Study)
    return MatchReport(match, found, changes)


@handles(FindReplay)
def find_replay(request: FindReplay) -> str:
    if digest := _find(request.match_id).outcome["replay_hash"]:
        return str(digest)
    raise Refusal(RefusalReason.NO_SUCH_MATCH)


@every(seconds=0)
def study_new_matches() -> None:
    waiting = Record.objects.filter(study__isnull=True, game__in=games())
    for record in waiting.order_by("-finished_at")[:STUDIES_PER_TURN]:
        study(record)


def study(record: Record) -> Study:
    """The slow part comes before the transaction. Doing it all twice stores the same again."""
    found = _play_through(record)
    with transaction.atomic():
        Record.objects.filter(pk=record.pk).update(study=msgspec.to_builtins(found))
        # The match is read again, since one of its guests may have been merged meanwhile.
        match = next((row.info() for row in Record.objects.filter(pk=record.pk)), record.info())
        for appearance in record.appearance_set.all():
            seats = own_seats(match, appearance.player_id)
            if found.tallies and len(seats) == 1:
                record.appearance_set.filter(id=appearance.id).update(tally=found.tallies[seats[0]])
    return found


def _play_through(record: Record) -> Study:
    game, digest = find_game(record.game), record.outcome["replay_hash"]
    if game.study is None or digest is None:
        return Study()
    try:
        _, replay = read_replay(blobs.get(digest))
    except (BadReplay, FileNotFoundError) as error:
        logger.warning("Match %s gets a plain report. Its replay is lost: %s", record.pk, error)
        return Study()
    return game.study(game.rules.start(replay.setup, replay.seed), replay.inputs, replay.frontiers)


def _find(match_id: UUID) -> Record:
    if record := Record.objects.filter(match_id=match_id).first():
        return record
    raise Refusal(RefusalReason.NO_SUCH_MATCH)
