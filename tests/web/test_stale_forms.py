"""A form that was opened before another change saves only its own edits."""

import msgspec
import pytest
from django.utils.html import escape

from fliperama import bus
from fliperama.contracts.accounts import Role
from fliperama.contracts.form_edits import with_edits
from fliperama.contracts.songs import GetLibraryUsage
from tests.services.accounts.people import client_as
from tests.services.accounts.steps import actor_of
from tests.services.songs.library import stored_song
from tests.web.tournaments.driver import SETTINGS, create, info
from tests.web.visitors import shown_by


@pytest.fixture
def admin(database):
    return client_as(Role.ADMIN, "Dora")


def test_a_stale_plan_does_not_reopen_a_tournament(admin):
    url = create(admin)
    stale = SETTINGS | shown_by(admin, f"{url}edit/")
    admin.post(f"{url}edit/", stale | {"entry": "invitation", "pong-points": 5})
    refused = admin.post(f"{url}edit/", stale | {"size": 1})
    assert (refused.status_code, escape(stale["shown"]) in refused.text) == (400, True)
    admin.post(f"{url}edit/", stale | {"size": 8})
    plan = info(url).summary.settings
    assert (plan.entry, plan.options["points"], plan.size) == ("invitation", 5, 8)


def test_stale_quotas_do_not_let_everyone_upload_again(admin):
    def quotas():
        return msgspec.to_builtins(bus.ask(GetLibraryUsage(actor_of(admin))).quotas)

    before = quotas()
    stale = before | shown_by(admin, "/songs/quotas/")
    admin.post("/songs/quotas/", stale | {"uploaders": 3})
    admin.post("/songs/quotas/", stale | {"songs_per_player": 7})
    assert quotas() == before | {"uploaders": 3, "songs_per_player": 7}


def test_renaming_a_song_in_a_stale_tab_does_not_move_its_notes_back(admin):
    song = stored_song(actor_of(admin))
    page = f"/songs/{song.id}/"
    stale = {"title": "Title", "artist": "", "offset_ms": 0} | shown_by(admin, page)
    admin.post(f"{page}change/", stale | {"offset_ms": 30, "artist": "Volt"})
    admin.post(f"{page}change/", stale | {"title": "Neon"})
    song.refresh_from_db()
    assert (song.title, song.artist, song.offset_ms, song.version) == ("Neon", "Volt", 30, 2)


@pytest.mark.parametrize("shown", ["", "{", "[1]", "[" * 100_000], ids=len)
def test_without_a_readable_record_of_what_was_shown_every_value_counts(shown):
    assert with_edits({"size": 1}, {"size": 2}, {"shown": shown}) == {"size": 2}
