"""The three kinds of message on the bus, and the ways in which a request can fail."""

from enum import StrEnum
from typing import ClassVar, Generic, TypeVar

from msgspec import Struct

Reply = TypeVar("Reply")


class Request(Struct, Generic[Reply], frozen=True):
    """A question or a command. One service answers it with a `Reply`."""


class IdempotentRequest(Request[Reply], frozen=True):
    """A request that is safe to run twice. A cluster resends it if an instance is slow."""


class LeafRequest(IdempotentRequest[Reply], frozen=True):
    """A quick request whose handler sends no request to another service.

    These have a thread pool of their own, so two busy services that ask each other cannot deadlock.
    """


class Event(Struct, frozen=True):
    """Something that happened. It reaches each consumer at least once, in any order."""

    is_urgent: ClassVar[bool] = False
    """Whether it is delivered ahead of other events, because players wait for it."""


class Update(Struct, frozen=True, tag=True):
    """Says that something has changed, to whoever is listening. It may be lost."""

    @classmethod
    def is_type_of(cls, encoded: str) -> bool:
        """Whether an update's JSON is of this class. msgspec writes the tag first."""
        return encoded.startswith(f'{{"type":"{cls.__name__}"')


class Reason(StrEnum):
    """The API's error codes. `frontend/refusals.py` gives each a status and a message."""

    BAD_OPTIONS = "bad_options"
    LOCKED = "locked"
    NO_SUCH_GAME = "no_such_game"
    NO_SUCH_MATCH = "no_such_match"
    NO_SUCH_ROOM = "no_such_room"
    NOT_HOST = "not_host"
    NOT_SEATED = "not_seated"
    ROOM_BUSY = "room_busy"
    ROOM_FULL = "room_full"
    SEATS_EMPTY = "seats_empty"
    TOO_FAST = "too_fast"
    TOO_MANY_ROOMS = "too_many_rooms"
    NOT_ALLOWED = "not_allowed"
    BANNED = "banned"
    LOGIN_NEEDED = "login_needed"
    NO_SUCH_PLAYER = "no_such_player"
    NOT_IN_ROOM = "not_in_room"
    REMOVED = "removed"
    BLOCKED = "blocked"
    BLOCKED_BY_YOU = "blocked_by_you"
    BLOCKED_BY_HOST = "blocked_by_host"
    YOURSELF = "yourself"
    NO_SUCH_INVITATION = "no_such_invitation"
    NO_SUCH_MESSAGE = "no_such_message"
    NO_SUCH_CONVERSATION = "no_such_conversation"
    MESSAGE_LENGTH = "message_length"
    TOO_MANY = "too_many"
    RATED = "rated"
    ASSISTED = "assisted"
    BAD_TOKEN = "bad_token"
    NOT_A_BOT = "not_a_bot"
    SIGN_ON_ONLY = "sign_on_only"
    UNKNOWN_RULES = "unknown_rules"
    NO_SUCH_TOURNAMENT = "no_such_tournament"
    NO_SUCH_ENTRANT = "no_such_entrant"
    NO_SUCH_SERIES = "no_such_series"
    NOT_GM = "not_gm"
    NOT_ENTERED = "not_entered"
    NOT_INVITED = "not_invited"
    NOT_CALLED = "not_called"
    NOT_RUNNING = "not_running"
    ALREADY_ENTERED = "already_entered"
    ALREADY_STARTED = "already_started"
    BAD_PLAN = "bad_plan"
    BAD_RULING = "bad_ruling"
    CHECK_IN_CLOSED = "check_in_closed"
    IN_THE_WAY = "in_the_way"
    TOO_FEW = "too_few"
    TOURNAMENT_FULL = "tournament_full"
    TOO_MANY_TOURNAMENTS = "too_many_tournaments"
    NO_SUCH_NIGHT = "no_such_night"
    NO_SUCH_ITEM = "no_such_item"
    NO_SUCH_SEASON = "no_such_season"
    ITEM_OVER = "item_over"
    NIGHT_OVER = "night_over"
    SEASON_OVER = "season_over"
    TOO_MANY_NIGHTS = "too_many_nights"
    NO_SUCH_MATERIAL = "no_such_song"
    NO_SONGS_CHOSEN = "no_songs_chosen"
    NO_SUCH_UPLOAD = "no_such_upload"
    PRIVATE_MATERIAL = "private_song"
    NOT_YOUR_SONG = "not_your_song"
    BAD_TITLE = "bad_title"
    BAD_TUNING = "bad_tuning"
    BAD_UPLOAD = "bad_upload"
    UPLOAD_TOO_LARGE = "upload_too_large"
    TOO_MANY_UPLOADS = "too_many_uploads"
    TOO_MANY_VERSIONS = "too_many_versions"
    OVER_QUOTA = "over_quota"
    LIBRARY_FULL = "library_full"
    BAD_NAME = "bad_name"
    NAME_RESERVED = "name_reserved"
    NAME_FILTERED = "name_filtered"
    BAD_WORD_LIST = "bad_word_list"
    NAME_HELD = "name_held"
    NOT_YOUR_PLAYER = "not_your_player"
    ONLY_ADMIN = "only_admin"
    SILENCED = "silenced"
    CHAT_OFF = "chat_off"
    CHAT_SLOW = "chat_slow"
    REMOVED_FROM_EVENT = "removed_from_event"
    EVENT_LOCKED = "event_locked"
    NO_SUCH_GROUP = "no_such_group"
    BAD_GROUP_NAME = "bad_group_name"
    GROUP_FULL = "group_full"
    GROUP_ARCHIVED = "group_archived"
    TOO_MANY_GROUPS = "too_many_groups"
    NOT_YOUR_LOGIN = "not_your_login"
    BAD_CODE = "bad_code"
    NO_SUCH_LINK = "no_such_link"
    ARCADE_CLOSED = "arcade_closed"
    ONLY_WATCHES = "only_watches"
    NAME_TAKEN = "name_taken"
    BAD_LOGIN_NAME = "bad_login_name"
    NO_ACCOUNT = "no_account"
    TOO_MANY_SCREEN_LINKS = "too_many_screen_links"
    STORAGE = "storage"
    UNAVAILABLE = "unavailable"


class Refusal(Exception):
    """A service's "no" to a request. The request has changed nothing.

    `UNAVAILABLE` and `STORAGE` are the exceptions: the change may have been made, and only the
    reply lost.
    """

    def __init__(self, reason: Reason, detail: str = "") -> None:
        """`detail` names what is at fault, such as a field, for the caller's error message."""
        super().__init__(reason.value)
        self.reason = reason
        self.detail = detail
