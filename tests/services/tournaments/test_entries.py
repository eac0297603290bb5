from datetime import timedelta

import pytest
from django.utils import timezone
from msgspec.structs import replace

from fliperama import bus
from fliperama.bus import outbox, registry
from fliperama.contracts import tournaments as t
from fliperama.contracts.accounts import GuestLoggedIn
from fliperama.contracts.chat import ReadInbox
from fliperama.contracts.messages import Refusal, RefusalReason
from fliperama.contracts.stats import GetRatings
from fliperama.services.tournaments import phases
from tests.services.tournaments.driver import Night, deliver


@pytest.fixture
def later(monkeypatch):
    def jump(**span):
        then = timezone.now() + timedelta(**span)
        monkeypatch.setattr(timezone, "now", lambda: then)
        phases.ask_for_check_ins()
        phases.start_on_time()
        outbox.relay()

    return jump


def in_two_hours():
    return timezone.now() + timedelta(hours=2)


def seeded(night):
    return [who.player_id or who.bot_level for who in night.info().entrants]


def test_a_player_cannot_create_a_tournament(guest):
    with pytest.raises(Refusal, match="not_allowed"):
        bus.ask(t.CreateTournament(guest(), Night(guest).plan))


def test_each_impossible_setting_is_named(guest):
    night = Night(guest, 3)
    for field, value in [
        ("name", " \u200b "),
        ("name", "x" * 61),
        ("best_of", 2),
        ("size", 257),
        ("size", 2),
        ("starts_at", timezone.now()),
        ("swiss_rounds", 21),
        ("no_show_s", 9),
        ("entry", t.EntryMode.PARTY),
    ]:
        refusal = night.refusal(t.EditTournament, replace(night.plan, **{field: value}))
        assert (refusal.reason, refusal.detail) == (RefusalReason.BAD_PLAN, field)
    night.ask(t.EditTournament, replace(night.plan, game="smasher"))
    assert night.start().info().listing.plan.options["difficulty"] == 1
    assert night.refusal(t.EditTournament, night.plan).reason is RefusalReason.ALREADY_STARTED


def test_a_list_is_added_whole_or_not_at_all(guest):
    night = Night(guest, 1, size=3)
    newcomers = tuple(guest().player_id for _ in range(3))
    assert night.refusal(t.AddEntrants, newcomers).reason is RefusalReason.TOURNAMENT_FULL
    for repeated in (newcomers[0], night.players[0].player_id):
        assert (
            night.refusal(t.AddEntrants, (newcomers[0], repeated)).reason
            is RefusalReason.ALREADY_ENTERED
        )
    night.ask(t.AddEntrants, newcomers[:2])
    assert night.refusal(t.JoinTournament, by=guest()).reason is RefusalReason.TOURNAMENT_FULL


def test_only_the_invited_enter_and_the_removed_stay_out(guest):
    night, player = Night(guest, entry=t.EntryMode.INVITATION), guest()
    assert night.refusal(t.JoinTournament, by=player).reason is RefusalReason.NOT_INVITED
    night.ask(t.AddEntrants, (player.player_id,), only_invites=True)
    assert [note.detail for note in bus.ask(ReadInbox(player))] == ["invited"]
    for step, count in [(t.JoinTournament, 1), (t.Withdraw, 0), (t.JoinTournament, 1)]:
        night.ask(step, by=player)
        assert night.info().listing.entrant_count == count
    night.ask(t.RemoveEntrant, night.id_of(player))
    night.ask(t.EditTournament, replace(night.plan, entry=t.EntryMode.OPEN))
    assert night.refusal(t.JoinTournament, by=player).reason is RefusalReason.NOT_INVITED


def test_it_starts_on_time_with_those_who_checked_in(guest, later):
    night = Night(guest, 3, starts_at=in_two_hours(), needs_check_in=True)
    first, second, absent = night.players
    assert night.refusal(t.CheckIn, by=first).reason is RefusalReason.CHECK_IN_CLOSED
    later(minutes=61)
    assert [note.detail for note in bus.ask(ReadInbox(absent))] == ["check_in"]
    night.ask(t.CheckIn, by=first)
    night.ask(t.CheckIn, night.id_of(second))
    later(minutes=60)
    assert night.info().listing.phase is t.TournamentPhase.RUNNING
    assert seeded(night) == [first.player_id, second.player_id, absent.player_id]
    *_, left_out = night.info().entrants
    assert (left_out.status, left_out.seed, len(night.info().standings)) == (
        t.EntrantStatus.ABSENT,
        0,
        2,
    )


def test_with_too_few_at_the_start_time_it_waits_for_the_gm(guest, later):
    night = Night(guest, 1, starts_at=in_two_hours())
    later(hours=3)
    night.ask(t.FillWithAi, "easy", 1)
    later(hours=1)
    assert [line.act for line in night.info().log] == [t.LogAction.NOT_STARTED]
    assert night.start().info().listing.phase is t.TournamentPhase.RUNNING


def test_seeding_by_rating_by_hand_and_at_random(guest, monkeypatch):
    night = Night(guest, 3)
    weak, unrated, strong = (player.player_id for player in night.players)
    monkeypatch.setitem(registry.handlers, GetRatings, lambda _: {weak: 1400, strong: 1600})
    night.ask(t.FillWithAi, "easy", 1)
    night.ask(t.FillWithAi, "hard", 1)
    night.ask(t.SeedEntrants, t.Seeding.RATING)
    assert seeded(night) == [strong, unrated, weak, "hard", "easy"]
    night.ask(t.SeedEntrants, t.Seeding.HAND, (night.id_of(night.players[0]),))
    assert seeded(night) == [weak, strong, unrated, "hard", "easy"]
    orders = {night.ask(t.SeedEntrants, t.Seeding.RANDOM) or tuple(seeded(night)) for _ in range(8)}
    assert len(orders) > 1
    night.ask(t.EditTournament, replace(night.plan, seeding=t.Seeding.RATING))
    assert seeded(night.start())[:3] == [strong, unrated, weak]


def test_a_guest_who_logs_in_keeps_their_place(guest):
    night, account = Night(guest, 2).start(), guest()
    deliver(GuestLoggedIn(night.players[0].player_id, account.player_id))
    assert night.ask(t.GetMatchCall, by=account).key == "winners-1-1"


def test_a_removed_player_does_not_keep_a_tournament_from_becoming_a_party(guest):
    night = Night(guest, 1)
    night.ask(t.RemoveEntrant, night.id_of(night.players[0]))
    night.ask(t.EditTournament, replace(night.plan, entry=t.EntryMode.PARTY))
    assert night.info().listing.plan.entry is t.EntryMode.PARTY
