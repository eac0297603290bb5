"""A night: one code, a programme of tournaments and raids, and a table."""

from datetime import datetime
from enum import StrEnum
from uuid import UUID

from msgspec import Struct

from fliperama.contracts.accounts import Actor, NameRule
from fliperama.contracts.material import MaterialRef
from fliperama.contracts.messages import IdempotentRequest, Request, Update
from fliperama.contracts.moderation import ChatMode
from fliperama.contracts.tournaments import TournamentRequest
from fliperama.contracts.tournaments.controls import EventControls
from fliperama.contracts.tournaments.settings import MAX_ENTRANTS, TournamentSettings
from fliperama.contracts.tournaments.state import CODE_LENGTH, TournamentPhase, may_manage

NIGHT_CODE_LENGTH = 5
"""Shorter than a room's code and a tournament's, so that the three cannot be confused."""
MAX_PEOPLE = MAX_ENTRANTS
MAX_ITEMS = 20
MAX_RAID_ROUNDS = 6
MAX_ANNOUNCEMENT_LENGTH = 140
BREAK_S = 30
"""Between two items, the table is shown for this long."""
NIGHTS_PER_PAGE = 25
NIGHTS_TOPIC = "nights"


class TournamentPlan(Struct, frozen=True, tag="tournament"):
    """A tournament in a programme. The night decides who enters, and when it starts."""

    settings: TournamentSettings
    top: int = 0
    """If not 0, only so many play, from the top of the night's table."""

    @property
    def name(self) -> str:
        return self.settings.name

    @property
    def game(self) -> str:
        return self.settings.game

    @property
    def extensions(self) -> set[str]:
        return self.settings.extensions


class RaidRound(Struct, frozen=True):
    options: dict[str, int]
    material: MaterialRef | None = None
    """The material that the options choose. The service fills this in."""


class RaidPlan(Struct, frozen=True, tag="raid"):
    """One or more raids in a row, for everyone who is not resting."""

    name: str
    game: str
    rounds: tuple[RaidRound, ...]

    @property
    def extensions(self) -> set[str]:
        """Bots do not play raids."""
        return set()


ItemPlan = TournamentPlan | RaidPlan


class ItemStatus(StrEnum):
    WAITING = "waiting"
    CURRENT = "current"
    DONE = "done"
    SKIPPED = "skipped"


class ItemInfo(Struct, frozen=True):
    id: int
    plan: ItemPlan
    status: ItemStatus
    tournament: str
    """The tournament's code, once the item has started."""
    winner_ids: tuple[UUID, ...] = ()
    winning_teams: tuple[str, ...] = ()
    match_id: UUID | None = None
    """A raid's present round, from when people can enter it until its podium is over."""

    @property
    def is_unstarted(self) -> bool:
        return self.status in (ItemStatus.WAITING, ItemStatus.SKIPPED)


class Attendee(Struct, frozen=True):
    player_id: UUID
    is_resting: bool
    """They sit the next items out. During an arena, their entry in it has the last word."""


class ItemScore(Struct, frozen=True, array_like=True):
    """How one person did in one item."""

    item_id: int
    place: int
    points: int


class FigureRecord(Struct, frozen=True, array_like=True):
    """The highest value that one of a game's figures reached."""

    game: str
    figure: str
    value: int


class NightStanding(Struct, frozen=True):
    """Places go by night points. Ties go to the better place in the latest item."""

    player_id: UUID
    place: int
    previous_place: int | None
    """Before the latest item. None if they had not played by then."""
    points: int
    scores: tuple[ItemScore, ...]
    won: int
    drawn: int
    lost: int
    records: tuple[FigureRecord, ...] = ()
    """Their own highest figures. Like the awards, they are given once the night has finished."""


class AwardKind(StrEnum):
    RECORD = "record"
    """The night's highest value of one of a game's figures, such as the longest rally."""
    COMEBACK = "comeback"
    """The value is how many more losses than wins they had, and then made up for."""
    IMPROVED = "improved"
    """The value is by how many percentage points their second half beat their first."""
    STREAK = "streak"
    """The value is the most matches won in a row."""


class Award(Struct, frozen=True):
    kind: AwardKind
    player_id: UUID
    value: int
    record: FigureRecord | None = None


class NightSummary(Struct, frozen=True):
    code: str
    name: str
    gm_id: UUID
    phase: TournamentPhase
    people_count: int
    season_id: int | None
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None

    def is_managed_by(self, actor: Actor | None) -> bool:
        return may_manage(actor, self.gm_id)


class NightBoard(Struct, frozen=True):
    """A night as everyone may see it."""

    summary: NightSummary
    items: tuple[ItemInfo, ...]
    people: tuple[Attendee, ...]
    """In the order in which they joined."""
    removed_ids: tuple[UUID, ...]
    table: tuple[NightStanding, ...]
    """It counts the items that are over, and has those who played in them."""
    awards: tuple[Award, ...]
    """Empty until the night has finished."""
    controls: EventControls
    next_at: datetime | None
    """During a break, when the next item starts."""
    announcement: str
    announced_at: datetime | None

    @property
    def current(self) -> ItemInfo | None:
        return next((item for item in self.items if item.status is ItemStatus.CURRENT), None)

    @property
    def upcoming(self) -> ItemInfo | None:
        return next((item for item in self.items if item.status is ItemStatus.WAITING), None)


class NightPage(Struct, frozen=True):
    summaries: list[NightSummary]
    number: int
    pages: int


class NightChanged(Update, frozen=True):
    """The night has changed, or the tournament of one of its items has."""


class NightsChanged(Update, frozen=True):
    """The list of nights has changed."""


def is_event_code(code: str) -> bool:
    """Whether it can be a night's or a tournament's, and so is not a room's."""
    return len(code) in (NIGHT_CODE_LENGTH, CODE_LENGTH)


def night_topic(code: str) -> str:
    return f"night.{code}"


class GetNight(IdempotentRequest[NightBoard], frozen=True):
    code: str


class ListNights(IdempotentRequest[NightPage], frozen=True):
    """Newest first. A page out of range gives the last page."""

    phases: frozenset[TournamentPhase] = frozenset(TournamentPhase)
    page: int = 1
    gm_id: UUID | None = None


class ListNightsOn(IdempotentRequest[list[NightSummary]], frozen=True):
    """The nights that are not over and have changed in the last six hours, started ones first."""


class JoinNight(TournamentRequest[None], frozen=True):
    """At any time before the end. Someone who is in already stops resting."""


class RestFromNight(TournamentRequest[None], frozen=True):
    """Sit out from now on. A match or a bracket that they are in goes on."""


class CreateNight(Request[str], frozen=True):
    """Replies with the code."""

    actor: Actor
    name: str
    items: tuple[ItemPlan, ...]
    season_id: int | None = None


class EditNight(TournamentRequest[None], frozen=True):
    name: str
    season_id: int | None


class SetNightPhase(TournamentRequest[None], frozen=True):
    """`RUNNING` starts or resumes. `FINISHED` ends the current item, and skips the rest."""

    phase: TournamentPhase


class AddItem(TournamentRequest[None], frozen=True):
    """At the end of the programme. A night that has finished goes on with it."""

    plan: ItemPlan


class EditItem(TournamentRequest[None], frozen=True):
    """Like moving and skipping, it is only for an item that has not started."""

    item_id: int
    plan: ItemPlan


class MoveItem(TournamentRequest[None], frozen=True):
    item_id: int
    before_id: int | None
    """The item that it is to come before, or None for the end."""


class SkipItem(TournamentRequest[None], frozen=True):
    item_id: int
    is_skipped: bool = True


class MoveOn(TournamentRequest[None], frozen=True):
    """End the current item early or, in a break, start the next. Its results so far count.

    An arena's bell rings and a Swiss ends after its round. If they were ending already, and in any
    other format or a raid, the matches under way are called off.
    """

    item_id: int
    is_current: bool = True
    """True to end the item, and false to start it. If it is not so by now, nothing happens."""


class GiveMoreTime(TournamentRequest[None], frozen=True):
    """Five minutes for an arena. One for a break, or for everyone who has yet to press Ready."""


class ChangeNightControls(TournamentRequest[None], frozen=True):
    """They hold for every item too. None leaves one as it is."""

    chat: ChatMode | None = None
    names: NameRule | None = None
    is_locked: bool | None = None
    has_cheers: bool | None = None


class RemoveFromNight(TournamentRequest[None], frozen=True):
    """Takes them out of the current item and the table, and keeps them from joining again."""

    player_id: UUID
    is_removed: bool = True
    """False lets them back in."""


class Announce(TournamentRequest[None], frozen=True):
    """Show a line on every screen of the night. An empty one takes it down."""

    text: str
