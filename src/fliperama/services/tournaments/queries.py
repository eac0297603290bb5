"""Tournaments as pages and programs see them."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import lru_cache
from statistics import fmean

from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.utils import timezone
from msgspec.structs import replace

from fliperama.bus import handles
from fliperama.contracts.messages import Refusal, RefusalReason
from fliperama.contracts.tournaments import (
    TOURNAMENTS_PER_PAGE,
    DecidedBy,
    EntrantStatus,
    GetMatchCall,
    GetTournament,
    IsOverruled,
    ListTournaments,
    LogAction,
    LogEntryInfo,
    LookUpTournaments,
    MatchCall,
    SeriesInfo,
    SeriesMatch,
    SeriesSide,
    SeriesStatus,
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
"""A match's length, until one has been played in this tournament."""
GETTING_READY_S = 30
MATCHES_PER_SERIES = {1: 1, 3: 2.5, 5: 4.125}
"""Between equals."""
MAX_LOG_LINES = 1000


@handles(GetTournament)
def get_tournament(request: GetTournament) -> TournamentInfo:
    tournament, actor = transactions.find(request.code), request.actor
    info = _as_anyone_sees(tournament, tournament.revision)
    own = [who.id for who in info.entrants if actor and who.player_id == actor.player_id]
    removed = tournament.entrants.filter(status=REMOVED)
    return replace(
        info,
        ends_at=info.ends_at and max(info.ends_at, timezone.now() + timedelta(minutes=1)),
        is_checking_in=tournament.is_checking_in,
        may_manage=tournament.is_managed_by(actor),
        is_followed=bool(actor and tournament.followers.filter(player_id=actor.player_id).exists()),
        own_entrant_id=own[0] if own else None,
        is_removed=bool(actor and not own and removed.filter(player_id=actor.player_id).exists()),
    )


@handles(GetMatchCall)
def get_call(request: GetMatchCall) -> MatchCall:
    tournament = transactions.find(request.code)
    placed = tournament.entrants.filter(status__in=PLACED)
    entrant, phase = (
        placed.filter(player_id=request.actor.player_id).first(),
        TournamentPhase(tournament.phase),
    )
    if entrant is None:
        raise Refusal(RefusalReason.NOT_ENTERED)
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
    listings = [tournament.listing(counts.get(tournament.code, 0)) for tournament in page]
    return TournamentPage(listings, page.number, page.paginator.num_pages, page.paginator.count)


@handles(LookUpTournaments)
def look_up_tournaments(request: LookUpTournaments) -> dict[str, str]:
    found = Tournament.objects.filter(code__in=filter(str.isalnum, request.codes))
    return {tournament.code: tournament.plan.name for tournament in found}


@handles(IsOverruled)
def is_overruled(request: IsOverruled) -> bool:
    tournament = transactions.find(request.code)
    for series in _as_anyone_sees(tournament, tournament.revision).series:
        for bout in series.bouts:
            if request.match_id in bout.match_ids:
                return bout.is_overruled
    # No series has it: it is either the first of two turns, or was taken out to be played again.
    turns = tournament.series.exclude(first_turn=None).values_list("first_turn", flat=True)
    if any(str(request.match_id) in turn["bout"]["match_ids"] for turn in turns if turn):
        return False
    return tournament.deeds.filter(act=LogAction.REPLAYED, at__gte=request.finished_at).exists()


@lru_cache(maxsize=8)
def _as_anyone_sees(tournament: Tournament, revision: int) -> TournamentInfo:
    """Cached, because every open page asks after every change."""
    run, has_started = RunningTournament(tournament), tournament.started_at is not None
    unseeded = tournament.entrants.filter(status__in=(EntrantStatus.INVITED, EntrantStatus.ABSENT))
    meetings = run.bracket.meetings().values() if has_started else ()
    ranked = standings(run.bracket, run.disqualified) if has_started else []
    deeds = tournament.deeds.order_by("-id")[:MAX_LOG_LINES]
    return TournamentInfo(
        listing=tournament.listing(len(run.entrants)),
        entrants=(
            *(who.info(seed) for seed, who in enumerate(run.entrants, 1)),
            *(who.info(0) for who in unseeded.order_by("order")),
        ),
        series=tuple(_series(run, meeting) for meeting in meetings),
        standings=tuple(replace(s, entrant_id=run.entrants[s.entrant_id].id) for s in ranked),
        rounds=run.bracket.rounds if has_started else 0,
        log=tuple(
            LogEntryInfo(d.at, LogAction(d.act), d.actor_id, d.key, d.entrant_id, d.note)
            for d in deeds
        ),
        ends_at=_end_of(run) if tournament.phase == TournamentPhase.RUNNING else None,
        is_checking_in=False,
        may_manage=False,
        is_followed=False,
        own_entrant_id=None,
    )


def _series(run: RunningTournament, meeting: Pairing) -> SeriesInfo:
    slot, verdict, row = meeting.slot, meeting.verdict, run.rows.get(meeting.slot.key)
    wins = verdict.wins if verdict else row.wins if row else (0, 0)

    def side(number: int) -> SeriesSide:
        seed, source = meeting.sides[number], slot.sources[number]
        feed = source if isinstance(source, SlotSource) else SlotSource("")
        entrant_id = run.entrants[seed].id if seed >= 0 else None
        is_ready = row is not None and number in row.ready
        return SeriesSide(entrant_id, seed == NOBODY, *feed, wins[number], is_ready)

    info = SeriesInfo(*slot[:4], (side(0), side(1)), _progress(row))
    if row is None:
        return info
    return replace(
        info,
        winner=verdict.winner if verdict else None,
        how=verdict.how if verdict else None,
        deadline=row.deadline,
        match_id=row.match_id if row.is_live else None,
        turn=fixtures.turn_of(run.tournament.plan, row, run.called_to(row)),
        score_to_beat=row.first_turn["bout"]["scores"][0] if row.first_turn else None,
        bouts=tuple(_with_rulings(row.bouts, verdict)),
    )


def _with_rulings(bouts: list[SeriesMatch], verdict: SeriesResult | None) -> Iterator[SeriesMatch]:
    """An award overrules each side's wins beyond those that it credits them with."""
    credited = list(verdict.wins) if verdict and verdict.how is DecidedBy.AWARDED else None
    for bout in bouts:
        if credited is None or bout.winner is None:
            yield bout
        else:
            credited[bout.winner] -= 1
            yield replace(bout, is_overruled=credited[bout.winner] < 0)


def _progress(row: Series | None) -> SeriesStatus:
    if row and row.called:
        return SeriesStatus.LIVE if row.is_live else SeriesStatus.CALLED
    return SeriesStatus.DECIDED if row and row.verdict else SeriesStatus.WAITING


def _end_of(run: RunningTournament) -> datetime:
    lengths_ms = [
        bout.duration_ms for row in run.rows.values() for bout in row.bouts if bout.scores
    ]
    match_s = (fmean(lengths_ms) / 1000 if lengths_ms else FIRST_GUESS_S) + GETTING_READY_S
    matches = series_to_go(run.bracket) * MATCHES_PER_SERIES[run.tournament.plan.best_of]
    return run.tournament.changed_at + timedelta(seconds=matches * match_s)
