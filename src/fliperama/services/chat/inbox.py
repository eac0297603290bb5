"""Creates notifications from other services' events, and lists a player's inbox."""

from datetime import timedelta
from uuid import UUID

from django.db.models import Q, QuerySet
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
from fliperama.runtime.periodic_jobs import every
from fliperama.services.chat import merging
from fliperama.services.chat.models import MergedGuest, Mute, Notification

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


def unseen_count_and_toasts(player_id: UUID) -> tuple[int, list[NotificationInfo]]:
    """How many notifications are new, and those that deserve a toast."""
    new = [
        notification.info()
        for notification in _visible_to(player_id).filter(is_new=True)[:MAX_SHOWN]
    ]
    return len(new), [notification for notification in new if _deserves_toast(notification)][
        :MAX_TOASTS
    ]


@handles(ReadInbox)
def read_inbox(request: ReadInbox) -> list[NotificationInfo]:
    shown = [
        notification.info() for notification in _visible_to(request.actor.player_id)[:MAX_SHOWN]
    ]
    if any(notification.is_new for notification in shown):
        mine = Notification.objects.filter(player_id=request.actor.player_id)
        mine.filter(id__lte=shown[0].id).update(is_new=False)
        bus.push(player_topic(request.actor.player_id), InboxChanged())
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
    fields = {"code": event.code, "detail": event.headline, "sent_at": event.at}
    accounts = MergedGuest.locked_accounts_of(event.player_ids)
    for player_id in {accounts.get(who, who) for who in event.player_ids}:
        notifications = Notification.objects.filter(
            player_id=player_id, kind=NotificationKind.TOURNAMENT, subject=subject
        )
        if notifications.filter(sent_at__gt=event.at).exists():
            continue
        sender_id = event.gm_id if is_from_gm else None
        notify(player_id, NotificationKind.TOURNAMENT, subject, sender_id=sender_id, **fields)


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


def _visible_to(player_id: UUID) -> QuerySet[Notification]:
    muted = Mute.objects.filter(player_id=player_id).values("other_id")
    from_muted = Q(kind=NotificationKind.MESSAGE, sender_id__in=muted)
    from_blocked = Q(sender_id__in=muted.filter(blocks=True))
    blockers = Mute.objects.filter(other_id=player_id, blocks=True).values("player_id")
    from_blockers = Q(
        kind__in=(NotificationKind.INVITATION, NotificationKind.FRIENDSHIP), sender_id__in=blockers
    )
    # After a merge, notifications between a guest and their account are from the player.
    from_self = Q(sender_id=player_id) & ~Q(kind=NotificationKind.TOURNAMENT)
    mine = Notification.objects.filter(player_id=player_id).exclude(from_self)
    answered_calls = Q(kind=NotificationKind.TOURNAMENT, detail=TournamentNewsKind.CALL_OVER)
    return mine.exclude(from_muted | from_blocked | from_blockers | answered_calls).order_by("-id")


def _deserves_toast(notification: NotificationInfo) -> bool:
    if notification.kind is NotificationKind.INVITATION:
        return notification.detail == InvitationStatus.PENDING
    return (
        notification.detail == TournamentNewsKind.CALLED
        or timezone.now() - notification.sent_at < MAX_TOAST_AGE
    )
