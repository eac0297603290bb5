"""Records each result, and lists a player's."""

import msgspec
from django.core.paginator import Paginator

from fliperama.bus import consumes, handles
from fliperama.contracts.matches import Kind, MatchFinished
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.stats import FindReplay, GetHistory, HistoryPage
from fliperama.services.stats.models import Appearance, Record

MATCHES_A_PAGE = 25


@consumes(MatchFinished, "stats")
def record_match(event: MatchFinished) -> None:
    was_contested = event.fixture.kind is Kind.ONLINE and event.outcome.duration_ms > 0
    if event.outcome.result is None and not was_contested:
        return
    record = Record.objects.create(
        match_id=event.fixture.match_id,
        fixture=msgspec.to_builtins(event.fixture),
        outcome=msgspec.to_builtins(event.outcome),
    )
    substitutes = (change.occupant for change in event.outcome.substitutions)
    occupants = (*event.fixture.occupants, *substitutes)
    for player_id in {who.player_id for who in occupants if who.player_id}:
        Appearance.objects.create(
            record=record, player_id=player_id, finished_at=event.outcome.finished_at
        )


@handles(GetHistory)
def get_history(request: GetHistory) -> HistoryPage:
    mine = Appearance.objects.filter(player_id=request.actor.player_id).select_related("record")
    page = Paginator(mine.order_by("-finished_at"), MATCHES_A_PAGE).get_page(request.page)
    matches = [appearance.record.info() for appearance in page]
    return HistoryPage(matches, page.number, page.paginator.num_pages)


@handles(FindReplay)
def find_replay(request: FindReplay) -> str:
    mine = Record.objects.filter(appearance__player_id=request.actor.player_id)
    record = mine.filter(match_id=request.match_id).first()
    outcome = record.info().outcome if record else None
    if outcome is None or outcome.replay_hash is None:
        raise Refusal(Reason.NO_SUCH_MATCH)
    return outcome.replay_hash
