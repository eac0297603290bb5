"""Run as a program: puts an awkward row in every table of the arcade that the variables name."""

from datetime import UTC, datetime
from uuid import uuid4

import django
from django.apps import apps
from django.core.management import call_command

VALUES = {
    "BinaryField": lambda: bytes(range(256)),
    "BooleanField": lambda: True,
    "CharField": lambda: "João'🕹",
    "DateTimeField": lambda: datetime(2031, 2, 3, 4, 5, 6, 789012, UTC),
    "FloatField": lambda: 0.1 + 0.2,
    "JSONField": lambda: {"zebra": [1, 2.5, None], "a": "é\n"},
    "TextField": lambda: 'two\r\nlines, "quoted" \\ %s \u2028',
    "UUIDField": uuid4,
}


def row_of(model):
    if row := model.objects.first():
        return row
    values = {}
    for field in model._meta.fields:
        if field.is_relation and field.related_model is not model:
            values[field.name] = row_of(field.related_model)
        elif not field.is_relation and not field.auto_created:
            values[field.name] = VALUES.get(field.get_internal_type(), lambda: 1)()
    return model.objects.create(**values)


def stock():
    from fliperama.bus import blobs
    from fliperama.bus.models import OutboxEvent
    from fliperama.runtime.models import Heartbeat
    from fliperama.services.chat.models import ChatMessage

    call_command("migrate", verbosity=0)
    for model in apps.get_models():
        if model._meta.app_label not in ("auth", "bus", "contenttypes", "runtime"):
            row_of(model)
    ChatMessage.objects.create(id=900, author_id=uuid4()).delete()
    Heartbeat.objects.create(service="lobby")
    OutboxEvent.objects.create(name="MatchFinished", body="{}", is_set_aside=True)
    blobs.put(bytes(range(256)) * 2000)


if __name__ == "__main__":
    django.setup()
    stock()
