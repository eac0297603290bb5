"""Turns what happens to a player into notifications, and keeps them until they are seen."""

from datetime import timedelta
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils import timezone

from fliperama import bus
from fliperama.bus import consumes, handles
from fliperama.contracts.accounts import player_topic
from fliperama.contracts.chat import InboxChanged, Notification, NotificationKind, ReadInbox
from fliperama.contracts.social import (
    FriendshipAsked,
    InvitationAnswered,
    InvitationSent,
    InvitationStatus,
)
from fliperama.contracts.tournaments import TournamentNews, TournamentNewsKind
from fliperama.runtime.periodic_jobs import every
from fliperama.services.chat import merging
from fliperama.services.chat.models import MergedGuest, Mute, Note

MAX_SHOWN = 100
MAX_TOASTS = 5
TOASTED_FOR = timedelta(minutes=1)
NOTES_KEPT = timedelta(days=30)


def notify(player_id: UUID, kind: NotificationKind, subject: object, **fields: object) -> None:
    """It replaces an earlier one on the same subject, so nobody can fill another's inbox."""
    about = {"player_id": player_id, "kind": kind, "subject": str(subject)}
    Note.objects.filter(**about).delete()
    Note.objects.get_or_create(fields, **about)
    bus.push(player_topic(player_id), InboxChanged())


def settle(player_id: UUID, kind: NotificationKind, subject: object) -> None:
    """The player has dealt with the matter, so it is no longer news."""
    Note.objects.filter(player_id=player_id, kind=kind, subject=str(subject)).update(is_new=False)
    bus.push(player_topic(player_id), InboxChanged())


def withdraw(kind: NotificationKind, subject: object) -> None:
    notes = Note.objects.filter(kind=kind, subject=str(subject))
    told = list(notes.values_list("player_id", flat=True))
    notes.delete()
    for player_id in told:
        bus.push(player_topic(player_id), InboxChanged())


def news_for(player_id: UUID) -> tuple[int, list[Notification]]:
    """How many notifications are new, and those that deserve a toast."""
    new = [note.info() for note in _shown_to(player_id).filter(is_new=True)[:MAX_SHOWN]]
    return len(new), [note for note in new if _deserves_toast(note)][:MAX_TOASTS]


@handles(ReadInbox)
def read_inbox(request: ReadInbox) -> list[Notification]:
    shown = [note.info() for note in _shown_to(request.actor.player_id)[:MAX_SHOWN]]
    if any(note.is_new for note in shown):
        mine = Note.objects.filter(player_id=request.actor.player_id)
        mine.filter(id__lte=shown[0].id).update(is_new=False)
        bus.push(player_topic(request.actor.player_id), InboxChanged())
    return shown


@consumes(InvitationSent, "chat")
def tell_of_invitation(event: InvitationSent) -> None:
    event = merging.with_current_ids(event, "host_id", "guest_id")
    _invitation(event)
    bus.push(player_topic(event.guest_id), InboxChanged())


@consumes(InvitationAnswered, "chat")
def tell_of_answer(event: InvitationAnswered) -> None:
    event = merging.with_current_ids(event, "host_id", "guest_id")
    invitation = _invitation(event)
    invitation.detail = event.answer
    invitation.is_new = invitation.is_new and event.answer is InvitationStatus.EXPIRED
    invitation.save()
    bus.push(player_topic(event.guest_id), InboxChanged())
    if event.answer is not InvitationStatus.CANCELLED:
        outcome = {"sender_id": event.guest_id, "code": event.code, "detail": event.answer}
        notify(event.host_id, NotificationKind.ANSWER, event.invitation_id, **outcome)


@consumes(FriendshipAsked, "chat")
def tell_of_friendship(event: FriendshipAsked) -> None:
    event = merging.with_current_ids(event, "asker_id", "player_id")
    notify(event.player_id, NotificationKind.FRIENDSHIP, event.asker_id, sender_id=event.asker_id)


@consumes(TournamentNews, "chat")
def tell_of_tournament(event: TournamentNews) -> None:
    """A call stands apart, so that no other news of the tournament replaces it."""
    is_call = event.headline in (TournamentNewsKind.CALLED, TournamentNewsKind.CALL_OVER)
    subject = f"{event.code}.call" if is_call else event.code
    is_from_gm = event.headline in (TournamentNewsKind.INVITED, TournamentNewsKind.ADDED)
    fields = {"code": event.code, "detail": event.headline, "sent_at": event.at}
    owners = MergedGuest.locked_accounts_of(event.player_ids)
    for player_id in {owners.get(who, who) for who in event.player_ids}:
        notes = Note.objects.filter(
            player_id=player_id, kind=NotificationKind.TOURNAMENT, subject=subject
        )
        if notes.filter(sent_at__gt=event.at).exists():
            continue
        sender_id = event.gm_id if is_from_gm else None
        notify(player_id, NotificationKind.TOURNAMENT, subject, sender_id=sender_id, **fields)


@every(seconds=3600)
def forget_old_notifications() -> None:
    Note.objects.filter(sent_at__lt=timezone.now() - NOTES_KEPT).delete()


def _invitation(event: InvitationSent | InvitationAnswered) -> Note:
    """Whichever event arrives first makes it, so a late `InvitationSent` reopens nothing."""
    note, _ = Note.objects.get_or_create(
        {"sender_id": event.host_id, "code": event.code, "detail": InvitationStatus.PENDING},
        player_id=event.guest_id,
        kind=NotificationKind.INVITATION,
        subject=str(event.invitation_id),
    )
    return note


def _shown_to(player_id: UUID) -> QuerySet[Note]:
    muted = Mute.objects.filter(player_id=player_id).values("other_id")
    from_muted = Q(kind=NotificationKind.MESSAGE, sender_id__in=muted)
    from_blocked = Q(sender_id__in=muted.filter(blocks=True))
    blockers = Mute.objects.filter(other_id=player_id, blocks=True).values("player_id")
    from_blockers = Q(
        kind__in=(NotificationKind.INVITATION, NotificationKind.FRIENDSHIP), sender_id__in=blockers
    )
    # After a merge, what passed between a guest and their account is from the player themselves.
    from_self = Q(sender_id=player_id) & ~Q(kind=NotificationKind.TOURNAMENT)
    mine = Note.objects.filter(player_id=player_id).exclude(from_self)
    answered_calls = Q(kind=NotificationKind.TOURNAMENT, detail=TournamentNewsKind.CALL_OVER)
    return mine.exclude(from_muted | from_blocked | from_blockers | answered_calls).order_by("-id")


def _deserves_toast(note: Notification) -> bool:
    if note.kind is NotificationKind.INVITATION:
        return note.detail == InvitationStatus.PENDING
    return note.detail == TournamentNewsKind.CALLED or timezone.now() - note.sent_at < TOASTED_FOR
