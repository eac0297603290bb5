"""A night and a season as the API shows them."""

from datetime import datetime
from typing import Annotated
from uuid import UUID

from msgspec import structs
from pydantic import Field

from fliperama import bus
from fliperama.contracts.accounts import Actor
from fliperama.contracts.tournaments import nights, seasons
from fliperama.contracts.tournaments.nights import MAX_PEOPLE, AwardKind, ItemStatus
from fliperama.contracts.tournaments.state import TournamentPhase
from fliperama.web.api.schemas import Player, PlayerLookup, ReplySchema
from fliperama.web.api.tournament_schemas import Controls, PlaySettings


class ItemPlan(PlaySettings):
    """An item of a programme. The night decides who enters, and when it starts."""

    top: Annotated[int, Field(ge=0, le=MAX_PEOPLE)] = 0
    """If not 0, only so many play, from the top of the night's table."""

    def for_service(self) -> nights.TournamentPlan:
        return nights.TournamentPlan(self.settings(without={"top"}), self.top)


class RaidPlan(ReplySchema):
    name: str
    game: str
    rounds: list[dict[str, int]]
    """The options of each round."""


class Item(ReplySchema):
    id: int
    plan: ItemPlan | None
    """Null for a raid."""
    raid: RaidPlan | None
    status: ItemStatus
    tournament: str | None
    """The code of its tournament, once it has started."""
    winners: list[Player]
    winning_teams: list[str]


class Attendee(ReplySchema):
    player: Player
    is_resting: bool
    """They sit the next items out. During an arena, see their entry in its tournament."""


class ItemScore(ReplySchema):
    item_id: int
    place: int
    points: int


class FigureRecord(ReplySchema):
    """The highest value that one of a game's figures reached."""

    game: str
    figure: str
    value: int


class NightStanding(ReplySchema):
    player: Player
    place: int
    previous_place: int | None
    """Before the latest item."""
    points: int
    scores: list[ItemScore]
    won: int
    drawn: int
    lost: int
    records: list[FigureRecord]
    """Empty until the night has finished."""


class Award(ReplySchema):
    kind: AwardKind
    player: Player
    value: int
    """A record's value, the losses made up for, the gain in percentage points, or wins in a row."""
    record: FigureRecord | None


class NightSummary(ReplySchema):
    code: str
    name: str
    gm: Player
    phase: TournamentPhase
    people_count: int
    season_id: int | None
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None


class Night(NightSummary):
    items: list[Item]
    tournament: str | None
    """The code of the current item's tournament. Ask for your call there."""
    next_at: datetime | None
    """During a break, when the next item starts."""
    people: list[Attendee]
    table: list[NightStanding]
    """It counts the items that are over."""
    awards: list[Award]
    """Empty until the night has finished."""
    announcement: str
    controls: Controls


class SeasonSummary(ReplySchema):
    id: int
    name: str
    group_id: UUID | None
    counted_nights: int
    """How many of each person's best nights count."""
    created_at: datetime
    ended_at: datetime | None


class SeasonScore(ReplySchema):
    place: int
    points: int
    is_counted: bool


class SeasonStanding(ReplySchema):
    player: Player
    place: int
    points: int
    attended: int
    scores: list[SeasonScore | None]
    """In the order of the season's nights. Null for one in which they did not play."""


class SeasonNight(ReplySchema):
    code: str
    name: str
    started_at: datetime | None
    champions: list[Player]


class PastSeason(SeasonSummary):
    champions: list[Player]


class Season(SeasonSummary):
    nights: list[SeasonNight]
    """Those that have finished, oldest first."""
    table: list[SeasonStanding]
    past: list[PastSeason]
    """The group's latest ten other seasons that have ended. With no group, the GM's."""


def look_up_night(code: str) -> Night:
    board = bus.ask(nights.GetNight(code))
    ids = [who.player_id for who in board.people] + [row.player_id for row in board.table]
    people = PlayerLookup([board.summary.gm_id, *ids], board.controls.names)
    return Night.of(
        board,
        **structs.asdict(board.summary),
        gm=people.player(board.summary.gm_id),
        items=[_item(item, people) for item in board.items],
        tournament=(board.current and board.current.tournament) or None,
        people=[Attendee.of(who, player=people.player(who.player_id)) for who in board.people],
        table=[NightStanding.of(row, player=people.player(row.player_id)) for row in board.table],
        awards=[Award.of(award, player=people.player(award.player_id)) for award in board.awards],
    )


def look_up_season(actor: Actor | None, season_id: int) -> Season:
    board = bus.ask(seasons.GetSeason(actor, season_id))
    people = PlayerLookup(board.player_ids, board.names)
    return Season.of(
        board.summary,
        nights=[
            SeasonNight.of(night.summary, champions=people.players(night.champion_ids))
            for night in board.nights
        ],
        table=[SeasonStanding.of(row, player=people.player(row.player_id)) for row in board.table],
        past=[
            PastSeason.of(past.summary, champions=people.players(past.champion_ids))
            for past in board.past
        ],
    )


def _item(item: nights.ItemInfo, people: PlayerLookup) -> Item:
    plan = raid = None
    if isinstance(item.plan, nights.RaidPlan):
        raid = RaidPlan.of(item.plan, rounds=[each.options for each in item.plan.rounds])
    else:
        plan = ItemPlan.stored(item.plan.settings, top=item.plan.top)
    winners = people.players(item.winner_ids)
    return Item.of(item, plan=plan, raid=raid, tournament=item.tournament or None, winners=winners)
