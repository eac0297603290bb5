"""What GMs and admins do to keep order, and the log of it."""

from datetime import datetime
from enum import StrEnum
from uuid import UUID

from msgspec import Struct

from fliperama.contracts.accounts import Actor, NameRule
from fliperama.contracts.messages import Event, IdempotentRequest, Request

MAX_LOG_DETAIL_LENGTH = 200
MAX_SILENCE_MINUTES = 7 * 24 * 60
MAX_WORD_LIST_LENGTH = 20_000
SLOW_CHAT_S = 30
LOG_ENTRIES_PER_PAGE = 50


class ChatMode(StrEnum):
    """From the most free to the least. GMs and admins may always write."""

    ON = "on"
    SLOW = "slow"
    OFF = "off"


class ModerationAction(StrEnum):
    """Each comment says what an entry's `detail` holds."""

    RENAMED = "renamed"  # The new name.
    NAME_RELEASED = "name_released"
    NAME_APPROVED = "name_approved"
    SILENCED = "silenced"  # The minutes.
    UNSILENCED = "unsilenced"
    REMOVED = "removed"
    BANNED = "banned"
    BAN_LIFTED = "ban_lifted"
    CHAT_SET = "chat_set"  # A `ChatMode`.
    NAMES_SET = "names_set"  # A `NameRule`.
    LOCKED = "locked"
    UNLOCKED = "unlocked"
    CHEERS_ON = "cheers_on"
    CHEERS_OFF = "cheers_off"
    FILTER_EDITED = "filter_edited"
    MESSAGE_REMOVED = "message_removed"
    ROLE_SET = "role_set"  # The role's name, in lower case.
    ACCOUNT_ADDED = "account_added"
    ACCOUNT_RENAMED = "account_renamed"  # The new unique name.
    ACCOUNT_DELETED = "account_deleted"
    RESET_LINK_MADE = "reset_link_made"
    TOTP_TURNED_OFF = "totp_turned_off"
    PICTURE_REMOVED = "picture_removed"
    APPEARANCE_SET = "appearance_set"
    SIGN_ON_SET = "sign_on_set"
    RETENTION_SET = "retention_set"
    BACKUP_FOLDER_SET = "backup_folder_set"
    BACKUP_DOWNLOADED = "backup_downloaded"
    ACCESS_SET = "access_set"
    INVITATION_MADE = "invitation_made"
    INVITATION_WITHDRAWN = "invitation_withdrawn"
    SCREEN_LINK_MADE = "screen_link_made"
    SCREEN_LINK_WITHDRAWN = "screen_link_withdrawn"
    GROUP_MADE = "group_made"  # In this and those below, the group's name.
    GROUP_RENAMED = "group_renamed"
    GROUP_ARCHIVED = "group_archived"
    GROUP_RESTORED = "group_restored"
    GROUP_ERASED = "group_erased"
    MEMBERS_ADDED = "members_added"
    MEMBER_REMOVED = "member_removed"
    CARD_REPLACED = "card_replaced"
    CARDS_REPLACED = "cards_replaced"
    DEVICE_LET_IN = "device_let_in"


class Moderated(Event, frozen=True):
    """Something for the log, from a service other than `accounts`, which keeps it."""

    action: ModerationAction
    actor_id: UUID
    at: datetime
    player_id: UUID | None = None
    event: str = ""
    detail: str = ""


class LogEntry(Struct, frozen=True):
    action: ModerationAction
    at: datetime
    actor_id: UUID | None
    """None, like `player_id`, once that player has been deleted."""
    player_id: UUID | None
    event: str
    detail: str


class LogPage(Struct, frozen=True):
    entries: list[LogEntry]
    number: int
    pages: int


class ReadModerationLog(IdempotentRequest[LogPage], frozen=True):
    """Newest first. An admin reads all, and a GM what they did or what was done to their people."""

    actor: Actor
    page: int = 1


class PlayerStatus(Struct, frozen=True):
    """A player as their GM sees them, with their own name even while it is not shown."""

    id: UUID
    name: str
    unique_name: str
    made_up_name: str
    is_name_held: bool
    is_name_approved: bool
    silenced_until: datetime | None
    is_banned: bool


class PlayerRequest(Request[None], frozen=True):
    """Something done to one player: by an admin, or by a GM to one of their own people.

    Those are the members of the GM's groups, and whoever has entered, follows or has written in
    one of their current tournaments, or is in a room of theirs, unless they are staff too.
    """

    actor: Actor
    player_id: UUID


class GetPlayerStatus(IdempotentRequest[PlayerStatus], frozen=True):
    actor: Actor
    player_id: UUID


class ListOwnPeople(IdempotentRequest[list[PlayerStatus]], frozen=True):
    """Those whom the actor may moderate, and whose name is this one or waits for approval."""

    actor: Actor
    name: str | None = None
    """As pages show it. With None, those who wait, among `player_ids` if those are given."""
    player_ids: frozenset[UUID] | None = None


class RenamePlayer(PlayerRequest, frozen=True):
    """The name is held: the player cannot change it. An empty one means their made-up name."""

    name: str


class ReleaseName(PlayerRequest, frozen=True):
    pass


class ApproveNames(Request[None], frozen=True):
    """Each is approved only if it is still the name given here, which the GM has seen."""

    actor: Actor
    names: dict[UUID, str]


class SilencePlayer(PlayerRequest, frozen=True):
    minutes: int
    """0 lets them write again."""


class SetBan(PlayerRequest, frozen=True):
    is_banned: bool


class ArcadeRules(Struct, frozen=True):
    chat: ChatMode
    names: NameRule
    filtered_words: str
    """One to a line."""


class GetArcadeRules(IdempotentRequest[ArcadeRules], frozen=True):
    actor: Actor


class ChangeArcadeRules(Request[None], frozen=True):
    """For admins. None leaves a rule as it is."""

    actor: Actor
    chat: ChatMode | None = None
    names: NameRule | None = None
    filtered_words: str | None = None


class ScreenedMessage(Struct, frozen=True):
    text: str
    """With its filtered words masked."""
    mode: ChatMode
    """The whole arcade's."""


class ScreenMessage(IdempotentRequest[ScreenedMessage], frozen=True):
    """`chat` asks before it stores a message. It refuses an author who is silenced."""

    author_id: UUID
    text: str


class FindBannedPlayers(IdempotentRequest[frozenset[UUID]], frozen=True):
    """Boards leave them out."""
