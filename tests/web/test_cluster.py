from uuid import uuid4

from fliperama.bus import outbox
from fliperama.bus.models import OutboxEvent
from fliperama.contracts.accounts import Role
from tests.services.accounts.people import client_as


def test_an_admin_sees_an_event_that_is_set_aside_and_retries_it(database):
    admin = client_as(Role.ADMIN, "Ana")
    OutboxEvent.store_received("chat", [(uuid4(), "PlayerDeleted", '{"player_id": "<b>cut"}')])
    OutboxEvent.objects.update(attempts=outbox.MAX_ATTEMPTS - 1)
    outbox.relay()
    page = admin.get("/services/").text
    assert all(text in page for text in ("PlayerDeleted", "Invalid UUID", "&lt;b&gt;cut"))

    OutboxEvent.objects.update(body=f'{{"player_id": "{uuid4()}"}}')  # The cause is mended.
    admin.post("/services/", {"service": "chat", "id": OutboxEvent.objects.get().id, "retry": ""})
    assert not OutboxEvent.objects.get().is_set_aside
    outbox.relay()
    assert "PlayerDeleted" not in admin.get("/services/").text
