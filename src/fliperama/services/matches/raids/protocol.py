"""The messages that only a raid's socket has. Pings, the status and the end are as in any match."""

import msgspec

from fliperama.services.matches.protocol import ClockPing, Count, MatchMessage

# From the browser.


class Play(MatchMessage, tag="play"):
    """An input of the socket's own seat. The first one takes a seat. Nothing acknowledges it."""

    time: Count
    value: int


class StartRequest(MatchMessage, tag="start"):
    """Only the raid's host may send it."""


class RemovalRequest(MatchMessage, tag="remove"):
    """Only the raid's host may send it. The player cannot come back."""

    seat: Count


decode = msgspec.json.Decoder(Play | StartRequest | RemovalRequest | ClockPing).decode

# To a phone.


class OwnSeat(MatchMessage, tag="seat"):
    """Sent on connecting."""

    view: object
    """None if it has no seat yet."""
    received: int
    """How many of its inputs have arrived. It sends the others again."""
    frontier: int


class RoomNews(MatchMessage, tag="room"):
    summary: msgspec.Raw
    """The same for every phone, and encoded once."""
    own: object


class OwnResult(MatchMessage, tag="result"):
    place: int
    players: int
    figures: dict[str, int]


# To a screen.


class ScreenFrame(MatchMessage, tag="frame"):
    frame: msgspec.Raw


class SeatNames(MatchMessage, tag="names"):
    names: list[str]
