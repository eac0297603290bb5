"""Players report messages, and admins remove them or dismiss the reports."""

from django.db import transaction
from django.db.models import Min
from django.utils import timezone
from msgspec.structs import replace

from fliperama import bus
from fliperama.bus import handles
from fliperama.contracts.accounts import ListAdmins, Role
from fliperama.contracts.chat import (
    REPORTS_TOPIC,
    ChatScope,
    DismissReports,
    ListReports,
    NotificationKind,
    RemoveMessage,
    ReportedMessage,
    ReportMessage,
    ReportsChanged,
)
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.moderation import Moderated, ModerationAction
from fliperama.services.chat import conversations, inbox, limits, messages
from fliperama.services.chat.models import ChatMessage, MessageReport

MAX_SHOWN = 50


@handles(ReportMessage)
def report_message(request: ReportMessage) -> None:
    reporter_id = request.actor.player_id
    conversation = conversations.resolve(request.actor, request.channel)
    admins = bus.ask(ListAdmins())
    with transaction.atomic():
        message = messages.find(conversation, request.message_id)
        if message.author_id == reporter_id:
            raise Refusal(Reason.YOURSELF)
        limits.WRITES_PER_PLAYER.spend(reporter_id)
        is_first = not message.reports.exists()
        MessageReport.objects.get_or_create(message=message, reporter_id=reporter_id)
        for admin_id in admins if is_first else ():
            inbox.notify(admin_id, NotificationKind.REPORT, message.id)
        bus.push(REPORTS_TOPIC, ReportsChanged())


@handles(ListReports)
def list_reports(request: ListReports) -> list[ReportedMessage]:
    request.actor.require(Role.ADMIN)
    reported = ChatMessage.objects.filter(id__in=MessageReport.objects.values("message_id"))
    waiting = reported.alias(first=Min("reports")).order_by("first").prefetch_related("reports")
    return [_with_reporters(message) for message in waiting[:MAX_SHOWN]]


@handles(DismissReports)
@transaction.atomic
def dismiss_reports(request: DismissReports) -> None:
    request.actor.require(Role.ADMIN)
    close(request.message_id)


@handles(RemoveMessage)
@transaction.atomic
def remove_message(request: RemoveMessage) -> None:
    request.actor.require(Role.ADMIN)
    message = ChatMessage.objects.filter(id=request.message_id).first()
    if message is None:
        raise Refusal(Reason.NO_SUCH_MESSAGE)
    message.text = message.folded = ""
    message.reply_to = None
    message.save(update_fields=["text", "folded", "reply_to"])
    close(message.id)
    action, by = ModerationAction.MESSAGE_REMOVED, request.actor.player_id
    bus.publish(Moderated(action, by, timezone.now(), message.author_id))
    conversations.push_change(message)


def close(message_id: int) -> None:
    MessageReport.objects.filter(message_id=message_id).delete()
    inbox.withdraw(NotificationKind.REPORT, message_id)
    bus.push(REPORTS_TOPIC, ReportsChanged())


def _with_reporters(message: ChatMessage) -> ReportedMessage:
    scope = conversations.scope_of(message.conversation)
    info = replace(message.info(), text="") if scope is ChatScope.TEAM else message.info()
    return ReportedMessage(info, scope, [report.reporter_id for report in message.reports.all()])
