"""Answers the read-only requests about tournaments."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import lru_cache
from statistics import fmean

from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.utils import timezone
from msgspec.structs import replace

from fliperama.bus import handles
from fliperama.contracts.messages import Reason, Refusal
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
    BOARD_LOG_LINES,
    BracketSection,
    DecidedBy,
    EntrantStatus,
    LogAction,
    MatchCall,
    SeriesInfo,
    SeriesMatch,
    SeriesSide,
    SeriesStatus,
    TournamentBoard,
    TournamentInfo,
    TournamentPage,
    TournamentPhase,
)
from fliperama.services.tournaments import fixtures, transactions
from fliperama.services.tournaments.formats.bracket import Pairing, SeriesResult
from fliperama.services.tournaments.formats.estimate import series_to_go
from fliperama.services.tournaments.formats.layout import NOBODY, SlotSource
from fliperama.services.tournaments.formats.standings import standings
from fliperama.services.tournaments.models import PLACED, REMOVED, Entrant, Series, Tournament
from fliperama.services.tournaments.running import RunningTournament

FIRST_GUESS_S = 120
"""The assumed length of a match, until one has been played in this tournament."""
GETTING_READY_S = 30
MATCHES_PER_SERIES = {1: 1, 3: 2.5, 5: 4.125}
"""The expected number of matches between equal players, by `best_of`."""
MAX_LOG_LINES = 1000


@handles(GetTournament)
def get_tournament(request: GetTournament) -> TournamentInfo:
    tournament, actor = transactions.find(request.code), request.actor
    info = _public_info(tournament, tournament.revision)
    own = [who.id for who in info.entrants if actor and who.player_id == actor.player_id]
    removed = tournament.entrants.filter(status=REMOVED)
    return replace(
        info,
        series=info.series if request.round is None else _of_round(info, request.round)[0],
        ends_at=info.ends_at and max(info.ends_at, timezone.now() + timedelta(minutes=1)),
        is_checking_in=tournament.is_checking_in,
        may_manage=tournament.is_managed_by(actor),
        is_followed=bool(actor and tournament.followers.filter(player_id=actor.player_id).exists()),
        own_entrant_id=own[0] if own else None,
        is_removed=bool(actor and not own and removed.filter(player_id=actor.player_id).exists()),
    )


@handles(GetTournamentBoard)
def get_board(request: GetTournamentBoard) -> TournamentBoard:
    tournament = transactions.find(request.code)
    info = _public_info(tournament, tournament.revision)
    series, shown, paired = _of_round(info, request.round)
    info = replace(
        info,
        series=series,
        log=info.log[:BOARD_LOG_LINES],
        ends_at=info.ends_at and info.ends_at.replace(second=0, microsecond=0),
        is_checking_in=tournament.is_checking_in,
    )
    followers = tournament.followers.values_list("player_id", flat=True)
    removed = tournament.entrants.filter(status=REMOVED).values_list("player_id", flat=True)
    return TournamentBoard(info, shown, paired, tuple(followers), tuple(filter(None, removed)))


def _of_round(info: TournamentInfo, wanted: int) -> tuple[tuple[SeriesInfo, ...], int, int]:
    if not info.series or info.series[0].section is not BracketSection.GROUP:
        return info.series, 0, 0
    paired = info.series[-1].round
    unfinished = (s.round for s in info.series if s.progress is not SeriesStatus.DECIDED)
    shown = min(wanted, paired) if wanted > 0 else next(unfinished, paired)
    under_way = SeriesStatus.CALLED, SeriesStatus.LIVE
    return (
        tuple(s for s in info.series if s.round == shown or s.progress in under_way),
        shown,
        paired,
    )


@handles(GetMatchCall)
def get_match_call(request: GetMatchCall) -> MatchCall:
    tournament = transactions.find(request.code)
    placed = tournament.entrants.filter(status__in=PLACED)
    entrant = placed.filter(player_id=request.actor.player_id).first()
    phase = TournamentPhase(tournament.phase)
    if entrant is None:
        raise Refusal(Reason.NOT_ENTERED)
    for row in tournament.series.filter(called__isnull=False):
        if row.called and entrant.id in row.called:
            is_ready = row.called.index(entrant.id) in row.ready
            match_id = row.match_id if row.is_live else None
            return MatchCall(phase, entrant.is_out, row.key, is_ready, row.deadline, match_id)
    return MatchCall(phase, entrant.is_out, None, False, None, None)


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
    found = Tournament.objects.filter(code__in=filter(str.isalnum, request.codes))
    return {tournament.code: tournament.settings.name for tournament in found}


@handles(IsOverruled)
def is_overruled(request: IsOverruled) -> bool:
    tournament = transactions.find(request.code)
    for series in _public_info(tournament, tournament.revision).series:
        for match in series.matches:
            if request.match_id in match.match_ids:
                return match.is_overruled
    # No series has it: it is either the first of two turns, or was taken out to be played again.
    turns = tournament.series.exclude(first_turn=None).values_list("first_turn", flat=True)
    if any(str(request.match_id) in turn["bout"]["match_ids"] for turn in turns if turn):
        return False
    replays = tournament.log_entries.filter(act=LogAction.REPLAYED)
    return replays.filter(at__gte=request.finished_at).exists()


@lru_cache(maxsize=8)
def _public_info(tournament: Tournament, revision: int) -> TournamentInfo:
    """Build the part that is the same for every actor.

    It is cached by revision, because every open page asks for it after every change.
    """
    running, has_started = RunningTournament(tournament), tournament.started_at is not None
    unseeded = tournament.entrants.filter(status__in=(EntrantStatus.INVITED, EntrantStatus.ABSENT))
    pairings = running.bracket.pairings().values() if has_started else ()
    ranked = standings(running.bracket, running.disqualified) if has_started else []
    return TournamentInfo(
        summary=tournament.summary(len(running.entrants)),
        entrants=(
            *(who.info(seed) for seed, who in enumerate(running.entrants, 1)),
            *(who.info(0) for who in unseeded.order_by("order")),
        ),
        series=tuple(_series(running, pairing) for pairing in pairings),
        standings=tuple(replace(s, entrant_id=running.entrants[s.entrant_id].id) for s in ranked),
        rounds=running.bracket.rounds if has_started else 0,
        log=tuple(entry.info() for entry in tournament.log_entries.order_by("-id")[:MAX_LOG_LINES]),
        ends_at=_estimated_end(running) if tournament.phase == TournamentPhase.RUNNING else None,
    )


def _series(running: RunningTournament, pairing: Pairing) -> SeriesInfo:
    slot, result, row = pairing.slot, pairing.result, running.rows.get(pairing.slot.key)
    wins = result.wins if result else row.wins if row else (0, 0)

    def side(number: int) -> SeriesSide:
        seed, source = pairing.sides[number], slot.sources[number]
        origin = source if isinstance(source, SlotSource) else SlotSource("")
        entrant_id = running.entrants[seed].id if seed >= 0 else None
        is_ready = row is not None and number in row.ready
        return SeriesSide(entrant_id, seed == NOBODY, *origin, wins[number], is_ready)

    info = SeriesInfo(*slot[:4], (side(0), side(1)), _status(row))
    if row is None:
        return info
    return replace(
        info,
        winner=result.winner if result else None,
        how=result.how if result else None,
        deadline=row.deadline,
        match_id=row.match_id if row.is_live else None,
        turn=fixtures.turn_of(running.tournament.settings, row, running.called_to(row)),
        score_to_beat=row.first_turn["bout"]["scores"][0] if row.first_turn else None,
        matches=tuple(_with_rulings(row.matches, result)),
    )


def _with_rulings(matches: list[SeriesMatch], result: SeriesResult | None) -> Iterator[SeriesMatch]:
    """Mark as overruled each side's wins beyond those that the GM's award credits it with."""
    credited = list(result.wins) if result and result.how is DecidedBy.AWARDED else None
    for match in matches:
        if credited is None or match.winner is None:
            yield match
        else:
            credited[match.winner] -= 1
            yield replace(match, is_overruled=credited[match.winner] < 0)


def _status(row: Series | None) -> SeriesStatus:
    if row and row.called:
        return SeriesStatus.LIVE if row.is_live else SeriesStatus.CALLED
    return SeriesStatus.DECIDED if row and row.result else SeriesStatus.WAITING


def _estimated_end(running: RunningTournament) -> datetime:
    lengths_ms = [m.duration_ms for row in running.rows.values() for m in row.matches if m.scores]
    match_s = (fmean(lengths_ms) / 1000 if lengths_ms else FIRST_GUESS_S) + GETTING_READY_S
    matches = series_to_go(running.bracket) * MATCHES_PER_SERIES[running.bracket.settings.best_of]
    return running.tournament.changed_at + timedelta(seconds=matches * match_s)
