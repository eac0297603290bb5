"""Answers the read-only requests about tournaments."""

from datetime import timedelta
from typing import Any

from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.utils import timezone
from msgspec import Struct
from msgspec.structs import replace

from fliperama.bus import handles
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.tournaments.nights import NIGHT_CODE_LENGTH
from fliperama.contracts.tournaments.queries import (
    TOURNAMENTS_PER_PAGE,
    GetMatchCall,
    GetTournament,
    GetTournamentBoard,
    IsOverruled,
    ListTournaments,
    LookUpTournaments,
)
from fliperama.contracts.tournaments.state import (
    LogAction,
    MatchCall,
    TournamentBoard,
    TournamentInfo,
    TournamentPage,
    TournamentPhase,
)
from fliperama.runtime.plain_sql import select
from fliperama.services.tournaments import rows, transactions
from fliperama.services.tournaments.models import PLACED, Entrant, Night, Tournament
from fliperama.services.tournaments.views.base import with_rulings
from fliperama.services.tournaments.views.cache import current_view


class SettingsRow(Struct, array_like=True):
    code: str
    settings_json: dict[str, Any]


@handles(GetTournament)
def get_tournament(request: GetTournament) -> TournamentInfo:
    view, actor = current_view(request.code), request.actor
    info, number, player_id = view.info, request.round, actor.player_id if actor else None
    own = [who.id for who in info.entrants if actor and who.player_id == player_id]
    soon = timezone.now() + timedelta(minutes=1)  # An estimate may have passed.
    return replace(
        info,
        series=view.all_series() if number is None else view.board(number).info.series,
        log=view.long_log(),
        ends_at=info.ends_at and (info.ends_at if info.clock else max(info.ends_at, soon)),
        is_checking_in=view.tournament.is_checking_in,
        may_manage=info.summary.is_managed_by(actor),
        is_followed=player_id in view.follower_ids,
        own_entrant_id=own[0] if own else None,
        is_removed=player_id in view.removed_ids,
    )


@handles(GetTournamentBoard)
def get_board(request: GetTournamentBoard) -> TournamentBoard:
    view = current_view(request.code)
    board = view.board(request.round)
    if view.tournament.is_checking_in:  # Check-in opens by the clock, without a new revision.
        return replace(board, info=replace(board.info, is_checking_in=True))
    return board


@handles(GetMatchCall)
def get_match_call(request: GetMatchCall) -> MatchCall:
    tournament = transactions.find(request.code)
    entrant = rows.entry_of(tournament, request.actor.player_id)
    phase = TournamentPhase(tournament.phase)
    if entrant is None or entrant.status not in PLACED:
        raise Refusal(Reason.NOT_ENTERED)
    if (row := rows.series_calling(entrant)) is None:
        idle = entrant.is_resting, entrant.live_warm_up_id
        return MatchCall(phase, entrant.is_out or entrant.is_gone, None, False, None, None, *idle)
    is_ready = row.called.index(entrant.id) in row.ready
    match_id = row.match_id if row.is_live else None
    return MatchCall(
        phase, entrant.is_out, row.key, is_ready, row.deadline, match_id, entrant.is_resting
    )


@handles(ListTournaments)
def list_tournaments(request: ListTournaments) -> TournamentPage:
    found = Tournament.objects.filter(phase__in=request.phases).order_by("-created_at")
    if request.player_id:
        entered = Entrant.objects.filter(player_id=request.player_id, status__in=PLACED)
        found = found.filter(Q(gm_id=request.player_id) | Q(code__in=entered.values("tournament")))
    page = Paginator(found, TOURNAMENTS_PER_PAGE).get_page(request.page)
    placed = Entrant.objects.filter(tournament__in=list(page), status__in=PLACED)
    counts = dict(placed.values_list("tournament").annotate(Count("id")))
    summaries = [tournament.summary(counts.get(tournament.code, 0)) for tournament in page]
    return TournamentPage(summaries, page.number, page.paginator.num_pages)


@handles(LookUpTournaments)
def look_up_tournaments(request: LookUpTournaments) -> dict[str, str]:
    found = select(SettingsRow, Tournament, "code IN %s", set(filter(str.isalnum, request.codes)))
    names = {row.code: row.settings_json["name"] for row in found}
    if nights := {code for code in request.codes if len(code) == NIGHT_CODE_LENGTH}:
        names.update(Night.objects.filter(code__in=nights).values_list("code", "name"))
    return names


@handles(IsOverruled)
def is_overruled(request: IsOverruled) -> bool:
    view = current_view(request.code)
    for row in view.stored.by_key.values():
        for number, match in enumerate(row.played):
            if request.match_id in match.match_ids:
                return list(with_rulings(row))[number].is_overruled
        if row.first_turn and request.match_id in row.first_turn.match.match_ids:
            return False
    # No series has it, so it may have been taken out to be played again.
    replays = view.tournament.log_entries.filter(act=LogAction.REPLAYED)
    return replays.filter(at__gte=request.finished_at).exists()
