"""The finished matches of the token's owner."""

from typing import Annotated, Any
from uuid import UUID

from ninja import Router
from pydantic import Field

from fliperama import bus
from fliperama.contracts.catalogue import find_game
from fliperama.contracts.stats import (
    MATCHES_PER_PAGE,
    MAX_PAGE_SIZE,
    GetHistory,
    HistoryFilter,
    MatchType,
    PlayerResult,
    ai_opponent_id,
    result_of,
)
from fliperama.web.api import errors, matches
from fliperama.web.api.schemas import (
    Moment,
    Page,
    PageNumber,
    PlayerLookup,
    ReplySchema,
    Slug,
    TokenRequest,
)

router = Router(tags=["History"])


class PastMatch(ReplySchema):
    match: matches.Match
    result: PlayerResult
    rating_change: int | None


@router.get("/history", response=Page[PastMatch])
def list_history(
    request: TokenRequest,
    since: Moment | None = None,
    before: Moment | None = None,
    opponent_id: UUID | None = None,
    ai_level: Slug | None = None,
    game: Slug | None = None,
    type: MatchType | None = None,  # noqa: A002
    result: PlayerResult | None = None,
    tournament: Slug | None = None,
    page: PageNumber = 1,
    size: Annotated[int, Field(ge=1, le=MAX_PAGE_SIZE)] = MATCHES_PER_PAGE,
) -> Any:
    """Your matches, newest first. The count of pages looks only 500 matches ahead."""
    if since and before and since >= before:
        return errors.invalid({"before": "It should be later than since"})
    if opponent_id and ai_level:
        return errors.invalid({"ai_level": "Give it or opponent_id, not both"})
    wanted = HistoryFilter(
        since=since,
        before=before,
        opponent_id=ai_opponent_id(ai_level) if ai_level else opponent_id,
        game=find_game(game).id if game else "",
        type=type,
        result=result,
        tournament=tournament or "",
    )
    found = bus.ask(GetHistory(request.actor, page, wanted, size))
    people = PlayerLookup(who for match in found.matches for who in match.lineup.occupants)
    items = [
        PastMatch(
            match=matches.match_reply(match, people),
            result=result_of(match, request.actor.player_id),
            rating_change=found.rating_changes.get(match.fixture.match_id),
        )
        for match in found.matches
    ]
    return {"items": items, "page": found.number, "pages": found.pages}
