"""Analyses each match's replay once, and serves match reports and replays."""

import logging
from uuid import UUID

import msgspec
from django.db import transaction

from fliperama.bus import blobs, handles
from fliperama.contracts.analysis import Study
from fliperama.contracts.catalogue import find_game, games
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.replay import BadReplay, read_replay
from fliperama.contracts.stats import (
    FindReplay,
    GetMatchReport,
    GetRatingChange,
    MatchReport,
    RatingChange,
)
from fliperama.runtime.periodic_jobs import every
from fliperama.runtime.work_queue import work_queue
from fliperama.services.stats.careers import own_seats
from fliperama.services.stats.models import Participation, RecordedMatch

STUDIES_PER_RUN = 5
"""Kept low, because a study is slow and holds one of the threads that periodic jobs share."""

logger = logging.getLogger(__name__)


@handles(GetMatchReport)
def get_match_report(request: GetMatchReport) -> MatchReport:
    recorded = _find(request.match_id)
    match = recorded.info()
    changes = {
        seat: RatingChange(participation.rating_before, participation.rating_after)
        for participation in recorded.participation_set.all()
        for seat in match.fixture.seats_of(participation.player_id)
        if participation.rating_before is not None and participation.rating_after is not None
    }
    found = study(recorded) if recorded.study is None else msgspec.convert(recorded.study, Study)
    return MatchReport(match, found, changes)


@handles(GetRatingChange)
def get_rating_change(request: GetRatingChange) -> RatingChange | None:
    own = Participation.objects.filter(match=request.match_id, player_id=request.player_id)
    for before, after in own.values_list("rating_before", "rating_after"):
        if before is not None and after is not None:
            return RatingChange(before, after)
    return None


@handles(FindReplay)
def find_replay(request: FindReplay) -> str:
    if digest := _find(request.match_id).outcome["replay_hash"]:
        return str(digest)
    raise Refusal(Reason.NO_SUCH_MATCH)


@every(seconds=0)
def study_new_matches() -> None:
    if work_queue().is_busy:  # Nobody waits for this: a report that is asked for is made at once.
        return
    waiting = RecordedMatch.objects.filter(study__isnull=True, game__in=games())
    for recorded in waiting.order_by("-finished_at")[:STUDIES_PER_RUN]:
        study(recorded)


def study(recorded: RecordedMatch) -> Study:
    """Analyse the replay, outside the transaction, and store the result.

    Repeating it is harmless.
    """
    found = _play_through(recorded)
    with transaction.atomic():
        RecordedMatch.objects.filter(pk=recorded.pk).update(study=msgspec.to_builtins(found))
        # The match is read again, since one of its guests may have been merged meanwhile.
        match = (RecordedMatch.objects.filter(pk=recorded.pk).first() or recorded).info()
        for row in recorded.participation_set.all() if found.tallies else ():
            if len(seats := own_seats(match, row.player_id)) == 1:
                recorded.participation_set.filter(id=row.id).update(tally=found.tallies[seats[0]])
    return found


def _play_through(recorded: RecordedMatch) -> Study:
    game, digest = find_game(recorded.game), recorded.outcome["replay_hash"]
    if game.study is None or digest is None or recorded.fixture.get("raid"):
        return Study()
    try:
        _, replay = read_replay(blobs.get(digest))
    except (BadReplay, FileNotFoundError) as error:
        logger.warning("Match %s gets a plain report. Its replay is lost: %s", recorded.pk, error)
        return Study()
    return game.study(game.rules.start(replay.setup, replay.seed), replay.inputs, replay.frontiers)


def _find(match_id: UUID) -> RecordedMatch:
    if recorded := RecordedMatch.objects.filter(match_id=match_id).first():
        return recorded
    raise Refusal(Reason.NO_SUCH_MATCH)
