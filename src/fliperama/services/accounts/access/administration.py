"""What admins do to accounts, on their pages and through the API. Each change goes into the log."""

from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from django.core.exceptions import ValidationError
from django.core.paginator import Page, Paginator
from django.db import IntegrityError, transaction
from django.db.models import F, Q

from fliperama.bus import handles
from fliperama.contracts import access
from fliperama.contracts.accounts import Actor, Role
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.moderation import ModerationAction
from fliperama.contracts.text import skeleton
from fliperama.services.accounts import (
    avatars,
    display_names,
    email_addresses,
    names,
    players,
    recovery,
    roles,
    totp,
)
from fliperama.services.accounts.models import PLACEHOLDER_EMAIL_SUFFIX, Player, User
from fliperama.services.accounts.moderation import log


def search(query: str, page: int | str | None) -> "Page[Player]":
    matches = (
        Q(user__name_key__contains=names.name_key(query))
        | Q(display_key__contains=skeleton(query) or query)
        | Q(guest_name__icontains=query)
        | (Q(user__email__icontains=query) & ~Q(user__email__endswith=PLACEHOLDER_EMAIL_SUFFIX))
        | Q(user__pending_email__icontains=query)
    )
    found = Player.objects.select_related("user").filter(matches, merged_into=None)
    found = found.order_by(F("user__role").desc(nulls_last=True), "user__name_key", "guest_name")
    return Paginator(found, access.ACCOUNTS_PER_PAGE).get_page(page)


@handles(access.SearchAccounts)
def search_accounts(request: access.SearchAccounts) -> access.AccountPage:
    request.actor.require(Role.ADMIN)
    page = search(request.query, request.page)
    return access.AccountPage([_info(who) for who in page], page.number, page.paginator.num_pages)


@handles(access.GetAccount)
def get_account(request: access.GetAccount) -> access.AccountInfo:
    return _info(_player(request.actor, request.player_id))


@handles(access.AddAccount)
@transaction.atomic
def add(request: access.AddAccount) -> access.NewAccount:
    request.actor.require(Role.ADMIN)
    user = User(email=email_addresses.placeholder(), role=request.role)
    user.set_unusable_password()
    _save_with_name(user, request.name)
    player = players.create(user)
    display_names.assign(player, "", is_approved=True, is_new=True)
    log.record(ModerationAction.ACCOUNT_ADDED, request.actor.player_id, player.id)
    return access.NewAccount(_info(player), recovery.reset_path(user))


@handles(access.RenameAccount)
@transaction.atomic
def rename(request: access.RenameAccount) -> None:
    user = _user(request.actor, request.player_id)
    if request.name != user.username:
        _save_with_name(user, request.name, update_fields=["username", "name_key"])
        # With no display name, this one is shown, and an admin's choice needs no approval.
        Player.objects.filter(user=user, display_name="").update(is_name_approved=True)
        _record(ModerationAction.ACCOUNT_RENAMED, request, user.username)
        display_names.push_change()


@handles(access.SetRole)
@transaction.atomic
def set_role(request: access.SetRole) -> None:
    user = _user(request.actor, request.player_id)
    if request.role != user.role:
        with _keeping_an_admin():
            roles.set_role(user, request.role)
        _record(ModerationAction.ROLE_SET, request, request.role.name.lower())


@handles(access.MakeResetLink)
def make_reset_link(request: access.MakeResetLink) -> str:
    user = _user(request.actor, request.player_id)
    log.record(ModerationAction.RESET_LINK_MADE, request.actor.player_id, request.player_id)
    return recovery.reset_path(user)


@handles(access.TurnOffTotp)
@transaction.atomic
def turn_off_totp(request: access.TurnOffTotp) -> None:
    user = _user(request.actor, request.player_id)
    if totp.is_on(user):
        totp.turn_off(user)
        _record(ModerationAction.TOTP_TURNED_OFF, request)


@handles(access.RemovePicture)
@transaction.atomic
def remove_picture(request: access.RemovePicture) -> None:
    player = _player(request.actor, request.player_id)
    if player.avatar:
        avatars.change(player, "")
        _record(ModerationAction.PICTURE_REMOVED, request)


@handles(access.DeleteAccount)
@transaction.atomic
def delete(request: access.DeleteAccount) -> None:
    player = _player(request.actor, request.player_id)
    if player.id == request.actor.player_id:
        raise Refusal(Reason.YOURSELF)
    with _keeping_an_admin():
        players.delete(player)
    log.record(ModerationAction.ACCOUNT_DELETED, request.actor.player_id)
    display_names.push_change()


def _player(actor: Actor, player_id: UUID) -> Player:
    actor.require(Role.ADMIN)
    found = Player.objects.select_related("user").filter(id=player_id, merged_into=None).first()
    if found is None:
        raise Refusal(Reason.NO_SUCH_PLAYER)
    return found


def _user(actor: Actor, player_id: UUID) -> User:
    if user := _player(actor, player_id).user:
        return user
    raise Refusal(Reason.NO_ACCOUNT)


def _save_with_name(user: User, typed: str, update_fields: list[str] | None = None) -> None:
    try:
        user.username = names.clean_name(typed)
    except ValidationError:
        raise Refusal(Reason.BAD_LOGIN_NAME) from None
    if len(user.username) > names.MAX_LENGTH:
        raise Refusal(Reason.BAD_LOGIN_NAME)
    try:
        user.save(update_fields=update_fields)
    except IntegrityError:
        raise Refusal(Reason.NAME_TAKEN) from None


@contextmanager
def _keeping_an_admin() -> Iterator[None]:
    try:
        yield
    except ValidationError:
        raise Refusal(Reason.ONLY_ADMIN) from None


def _record(action: ModerationAction, change: access.AccountChange, detail: str = "") -> None:
    log.record(action, change.actor.player_id, change.player_id, detail)


def _info(player: Player) -> access.AccountInfo:
    return access.AccountInfo(
        id=player.id,
        name=player.name,
        unique_name=player.unique_name,
        email=player.user.mailbox if player.user else "",
        role=player.role,
        is_guest=player.user is None,
        is_banned=player.is_banned,
    )
