"""Says what a browser with no login may do, and makes a ban stay with a browser."""

from django.contrib.sessions.backends.db import SessionStore
from django.core.signing import BadSignature, Signer

from fliperama.bus import handles
from fliperama.contracts.access import Ban, InspectStranger, IsArcadeClosed, Stranger
from fliperama.services.accounts import queries
from fliperama.services.accounts.access import screens
from fliperama.services.accounts.models.players import BANNED, Player

MAX_BANS_PER_BROWSER = 40
"""A cookie holds 4 kB. Beyond this, a shared computer forgets the oldest."""
BAN_SALT = "fliperama.accounts.ban"


@handles(IsArcadeClosed)
def is_arcade_closed(request: IsArcadeClosed) -> bool:
    return queries.is_closed()


@handles(InspectStranger)
def inspect(request: InspectStranger) -> Stranger:
    ban = _ban_of(request.login_cookie, request.ban_cookie)
    return Stranger(queries.is_closed(), ban, screens.identify(request.screen_cookie))


def _ban_of(login_cookie: str, ban_cookie: str) -> Ban | None:
    """The cookie names players and not a verdict, so lifting a ban frees their browsers at once."""
    banned, marked = Player.objects.filter(BANNED), _ids_in(ban_cookie)
    login_id = SessionStore(login_cookie).get("login_id") if login_cookie else None
    present = banned.filter(logins__id=login_id).first() if login_id else None
    still_banned = {player.id.hex for player in banned.filter(id__in=marked)} if marked else set()
    ids = [player_id for player_id in marked if player_id in still_banned]
    if present and present.id.hex not in ids:
        ids.append(present.id.hex)
    if not ids:
        return None
    cookie = Signer(salt=BAN_SALT).sign(".".join(ids[-MAX_BANS_PER_BROWSER:]))
    return Ban(cookie, can_log_out=present is not None and present.user_id is not None)


def _ids_in(ban_cookie: str) -> list[str]:
    try:
        return Signer(salt=BAN_SALT).unsign(ban_cookie).split(".")
    except BadSignature:
        return []
