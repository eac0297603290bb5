"""Creates notifications from other services' events, and lists a player's inbox."""

from collections import defaultdict
from collections.abc import Set
from datetime import timedelta
from uuid import UUID

from django.utils import timezone

from fliperama import bus
from fliperama.bus import consumes, handles
from fliperama.contracts.accounts import player_topic
from fliperama.contracts.chat import InboxChanged, NotificationInfo, NotificationKind, ReadInbox
from fliperama.contracts.social import (
    FriendshipAsked,
    InvitationAnswered,
    InvitationSent,
    InvitationStatus,
)
from fliperama.contracts.tournaments.notifications import TournamentNews, TournamentNewsKind
from fliperama.runtime import plain_sql
from fliperama.runtime.periodic_jobs import every
from fliperama.runtime.plain_sql import select
from fliperama.services.chat import merging
from fliperama.services.chat.blocks import MuteTable
from fliperama.services.chat.models import MergedGuest, Notification
from fliperama.services.chat.rows import NotificationRow

MAX_SHOWN = 100
MAX_TOASTS = 5
MAX_TOAST_AGE = timedelta(minutes=1)
RETENTION = timedelta(days=30)


def notify(player_id: UUID, kind: NotificationKind, subject: object, **fields: object) -> None:
    """A notification replaces any earlier one on its subject, so nobody can flood an inbox."""
    about = {"player_id": player_id, "kind": kind, "subject": str(subject)}
    Notification.objects.filter(**about).delete()
    Notification.objects.get_or_create(fields, **about)
    bus.push(player_topic(player_id), InboxChanged())


def mark_seen(player_id: UUID, kind: NotificationKind, subject: object) -> None:
    """For when the player has seen the subject itself, such as by reading the message."""
    Notification.objects.filter(player_id=player_id, kind=kind, subject=str(subject)).update(
        is_new=False
    )
    bus.push(player_topic(player_id), InboxChanged())


def withdraw(kind: NotificationKind, subject: object) -> None:
    notifications = Notification.objects.filter(kind=kind, subject=str(subject))
    recipient_ids = list(notifications.values_list("player_id", flat=True))
    notifications.delete()
    for player_id in recipient_ids:
        bus.push(player_topic(player_id), InboxChanged())


def unseen_counts_and_toasts(
    player_ids: Set[UUID], mutes: MuteTable
) -> dict[UUID, tuple[int, list[NotificationInfo]]]:
    """For each player, how many notifications are new, and those that deserve a toast."""
    visible = _visible(
        select(NotificationRow, Notification, "player_id IN %s AND is_new", player_ids), mutes
    )
    return {
        who: (len(visible[who]), list(filter(_deserves_toast, visible[who]))[:MAX_TOASTS])
        for who in player_ids
    }


@handles(ReadInbox)
def read_inbox(request: ReadInbox) -> list[NotificationInfo]:
    player_id = request.actor.player_id
    mine = select(NotificationRow, Notification, "player_id = %s", player_id)
    shown = _visible(mine, MuteTable({player_id}))[player_id]
    if any(notification.is_new for notification in shown):
        Notification.objects.filter(player_id=player_id, id__lte=shown[0].id).update(is_new=False)
        bus.push(player_topic(player_id), InboxChanged())
    return shown


@consumes(InvitationSent, "chat")
def notify_of_invitation(event: InvitationSent) -> None:
    event = merging.with_current_ids(event, "host_id", "guest_id")
    _get_or_create_invitation(event)
    bus.push(player_topic(event.guest_id), InboxChanged())


@consumes(InvitationAnswered, "chat")
def notify_of_answer(event: InvitationAnswered) -> None:
    event = merging.with_current_ids(event, "host_id", "guest_id")
    invitation = _get_or_create_invitation(event)
    invitation.detail = event.answer
    invitation.is_new = invitation.is_new and event.answer is InvitationStatus.EXPIRED
    invitation.save()
    bus.push(player_topic(event.guest_id), InboxChanged())
    if event.answer is not InvitationStatus.CANCELLED:
        outcome = {"sender_id": event.guest_id, "code": event.code, "detail": event.answer}
        notify(event.host_id, NotificationKind.ANSWER, event.invitation_id, **outcome)


@consumes(FriendshipAsked, "chat")
def notify_of_friend_request(event: FriendshipAsked) -> None:
    event = merging.with_current_ids(event, "asker_id", "player_id")
    notify(event.player_id, NotificationKind.FRIENDSHIP, event.asker_id, sender_id=event.asker_id)


@consumes(TournamentNews, "chat")
def notify_of_tournament_news(event: TournamentNews) -> None:
    """A call to play has a subject of its own, so that other news does not replace it."""
    is_call = event.headline in (TournamentNewsKind.CALLED, TournamentNewsKind.CALL_OVER)
    subject = f"{event.code}.call" if is_call else event.code
    is_from_gm = event.headline in (TournamentNewsKind.INVITED, TournamentNewsKind.ADDED)
    accounts = MergedGuest.locked_accounts_of(event.player_ids)
    player_ids = {accounts.get(who, who) for who in event.player_ids}
    kind = NotificationKind.TOURNAMENT.value
    earlier = "player_id IN %s AND kind = %s AND subject = %s AND sent_at <= %s"
    plain_sql.delete(Notification, earlier, player_ids, kind, subject, event.at)
    news = {"kind": kind, "subject": subject, "code": event.code, "detail": event.headline.value}
    sent = {"sender_id": event.gm_id if is_from_gm else None, "sent_at": event.at, "is_new": True}
    # A conflict means that later news has overtaken this.
    plain_sql.insert(Notification, [{"player_id": who} | news | sent for who in sorted(player_ids)])
    for player_id in player_ids:
        bus.push(player_topic(player_id), InboxChanged())


@every(seconds=3600)
def delete_old_notifications() -> None:
    Notification.objects.filter(sent_at__lt=timezone.now() - RETENTION).delete()


def _get_or_create_invitation(event: InvitationSent | InvitationAnswered) -> Notification:
    """Whichever event arrives first creates it, so a late `InvitationSent` cannot reopen it."""
    notification, _ = Notification.objects.get_or_create(
        {"sender_id": event.host_id, "code": event.code, "detail": InvitationStatus.PENDING},
        player_id=event.guest_id,
        kind=NotificationKind.INVITATION,
        subject=str(event.invitation_id),
    )
    return notification


def _visible(
    notifications: list[NotificationRow], mutes: MuteTable
) -> dict[UUID, list[NotificationInfo]]:
    """Those that each player is to see, newest first."""
    visible: defaultdict[UUID, list[NotificationInfo]] = defaultdict(list)
    for notification in sorted(notifications, key=lambda notification: -notification.id):
        theirs = visible[notification.player_id]
        if len(theirs) < MAX_SHOWN and not _is_hidden(notification, mutes):
            theirs.append(notification.info())
    return visible


def _is_hidden(notification: NotificationRow, mutes: MuteTable) -> bool:
    player_id, sender_id, kind = notification.player_id, notification.sender_id, notification.kind
    if sender_id is None:
        return notification.detail == TournamentNewsKind.CALL_OVER
    if sender_id == player_id:  # After a merge, a guest's notifications to their account are so.
        return kind != NotificationKind.TOURNAMENT
    is_offer = kind in (NotificationKind.INVITATION, NotificationKind.FRIENDSHIP)
    return (
        sender_id in mutes.blocked[player_id]
        or (kind == NotificationKind.MESSAGE and sender_id in mutes.muted[player_id])
        or (is_offer and player_id in mutes.blocked[sender_id])
    )


def _deserves_toast(notification: NotificationInfo) -> bool:
    if notification.kind is NotificationKind.INVITATION:
        return notification.detail == InvitationStatus.PENDING
    return (
        notification.detail == TournamentNewsKind.CALLED
        or timezone.now() - notification.sent_at < MAX_TOAST_AGE
    )
