"""Deletes old messages, if an admin has chosen so."""

from django.db import transaction

from fliperama.bus import handles
from fliperama.contracts.hosting import ExpireChat
from fliperama.services.chat.models import ChatMessage

BATCH_SIZE = 500


@handles(ExpireChat)
def expire_chat(request: ExpireChat) -> int:
    old = ChatMessage.objects.filter(sent_at__lt=request.before, reports=None)
    if request.only_counts:
        return old.count()
    ids = list(old.order_by("id").values_list("id", flat=True)[:BATCH_SIZE])
    with transaction.atomic():
        old.filter(id__in=ids).delete()
    return len(ids)
