from datetime import timedelta

import pytest
from django.utils import timezone
from msgspec.structs import replace

from fliperama import bus
from fliperama.bus import outbox, registry
from fliperama.contracts.accounts import GuestLoggedIn
from fliperama.contracts.chat import ReadInbox
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.stats import GetRatings
from fliperama.contracts.tournaments.gm_requests import (
    AddEntrants,
    CreateTournament,
    EditTournament,
    FillWithAi,
    RemoveEntrant,
    SeedEntrants,
)
from fliperama.contracts.tournaments.player_requests import CheckIn, JoinTournament, Withdraw
from fliperama.contracts.tournaments.queries import GetMatchCall
from fliperama.contracts.tournaments.settings import EntryMode, Seeding
from fliperama.contracts.tournaments.state import EntrantStatus, LogAction, TournamentPhase
from fliperama.services.tournaments import phases
from tests.services.tournaments.driver import TournamentDriver, deliver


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


def seeded(cup):
    return [who.player_id or who.bot_level for who in cup.info().entrants]


def test_a_player_cannot_create_a_tournament(guest):
    with pytest.raises(Refusal, match="not_allowed"):
        bus.ask(CreateTournament(guest(), TournamentDriver(guest).settings))


def test_each_impossible_setting_is_named(guest):
    cup = TournamentDriver(guest, 3)
    for field, value in [
        ("name", " \u200b "),
        ("name", "x" * 61),
        ("best_of", 2),
        ("size", 257),
        ("size", 2),
        ("starts_at", timezone.now()),
        ("swiss_rounds", 21),
        ("no_show_s", 9),
        ("entry", EntryMode.PARTY),
    ]:
        refusal = cup.refusal(EditTournament, replace(cup.settings, **{field: value}))
        assert (refusal.reason, refusal.detail) == (Reason.BAD_PLAN, field)
    cup.ask(EditTournament, replace(cup.settings, game="smasher"))
    assert cup.start().info().summary.settings.options["difficulty"] == 1
    assert cup.refusal(EditTournament, cup.settings).reason is Reason.ALREADY_STARTED


def test_a_list_is_added_whole_or_not_at_all(guest):
    cup = TournamentDriver(guest, 1, size=3)
    newcomers = tuple(guest().player_id for _ in range(3))
    assert cup.refusal(AddEntrants, newcomers).reason is Reason.TOURNAMENT_FULL
    for repeated in (newcomers[0], cup.players[0].player_id):
        assert cup.refusal(AddEntrants, (newcomers[0], repeated)).reason is Reason.ALREADY_ENTERED
    cup.ask(AddEntrants, newcomers[:2])
    assert cup.refusal(JoinTournament, by=guest()).reason is Reason.TOURNAMENT_FULL


def test_only_the_invited_enter_and_the_removed_stay_out(guest):
    cup, player = TournamentDriver(guest, entry=EntryMode.INVITATION), guest()
    assert cup.refusal(JoinTournament, by=player).reason is Reason.NOT_INVITED
    cup.ask(AddEntrants, (player.player_id,), only_invites=True)
    assert [note.detail for note in bus.ask(ReadInbox(player))] == ["invited"]
    for step, count in [(JoinTournament, 1), (Withdraw, 0), (JoinTournament, 1)]:
        cup.ask(step, by=player)
        assert cup.info().summary.entrant_count == count
    cup.ask(RemoveEntrant, cup.id_of(player))
    cup.ask(EditTournament, replace(cup.settings, entry=EntryMode.OPEN))
    assert cup.refusal(JoinTournament, by=player).reason is Reason.NOT_INVITED


def test_it_starts_on_time_with_those_who_checked_in(guest, later):
    cup = TournamentDriver(guest, 3, starts_at=in_two_hours(), needs_check_in=True)
    first, second, absent = cup.players
    assert cup.refusal(CheckIn, by=first).reason is Reason.CHECK_IN_CLOSED
    later(minutes=61)
    assert [note.detail for note in bus.ask(ReadInbox(absent))] == ["check_in"]
    cup.ask(CheckIn, by=first)
    cup.ask(CheckIn, cup.id_of(second))
    later(minutes=60)
    assert cup.info().summary.phase is TournamentPhase.RUNNING
    assert seeded(cup) == [first.player_id, second.player_id, absent.player_id]
    *_, left_out = cup.info().entrants
    assert (left_out.status, left_out.seed, len(cup.info().standings)) == (
        EntrantStatus.ABSENT,
        0,
        2,
    )


def test_with_too_few_at_the_start_time_it_waits_for_the_gm(guest, later):
    cup = TournamentDriver(guest, 1, starts_at=in_two_hours())
    later(hours=3)
    cup.ask(FillWithAi, "easy", 1)
    later(hours=1)
    assert [line.act for line in cup.info().log] == [LogAction.NOT_STARTED]
    assert cup.start().info().summary.phase is TournamentPhase.RUNNING


def test_seeding_by_rating_by_hand_and_at_random(guest, monkeypatch):
    cup = TournamentDriver(guest, 3)
    weak, unrated, strong = (player.player_id for player in cup.players)
    monkeypatch.setitem(registry.handlers, GetRatings, lambda _: {weak: 1400, strong: 1600})
    cup.ask(FillWithAi, "easy", 1)
    cup.ask(FillWithAi, "hard", 1)
    cup.ask(SeedEntrants, Seeding.RATING)
    assert seeded(cup) == [strong, unrated, weak, "hard", "easy"]
    cup.ask(SeedEntrants, Seeding.HAND, (cup.id_of(cup.players[0]),))
    assert seeded(cup) == [weak, strong, unrated, "hard", "easy"]
    orders = {cup.ask(SeedEntrants, Seeding.RANDOM) or tuple(seeded(cup)) for _ in range(8)}
    assert len(orders) > 1
    cup.ask(EditTournament, replace(cup.settings, seeding=Seeding.RATING))
    assert seeded(cup.start())[:3] == [strong, unrated, weak]


def test_a_guest_who_logs_in_keeps_their_place(guest):
    cup, account = TournamentDriver(guest, 2).start(), guest()
    deliver(GuestLoggedIn(cup.players[0].player_id, account.player_id))
    assert cup.ask(GetMatchCall, by=account).key == "winners-1-1"


def test_a_removed_player_does_not_keep_a_tournament_from_becoming_a_party(guest):
    cup = TournamentDriver(guest, 1)
    cup.ask(RemoveEntrant, cup.id_of(cup.players[0]))
    cup.ask(EditTournament, replace(cup.settings, entry=EntryMode.PARTY))
    assert cup.info().summary.settings.entry is EntryMode.PARTY
