from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone
from msgspec.structs import replace

from fliperama import bus
from fliperama.contracts.accounts import GuestLoggedIn, NameRule, PlayerBanned, Role
from fliperama.contracts.material import ListMaterial, MaterialRemoved
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.tournaments.controls import GetChatMode, ListCurrentEvents
from fliperama.contracts.tournaments.gm_requests import AwardSeries, ReplaySeries
from fliperama.contracts.tournaments.nights import (
    BREAK_S,
    AddItem,
    Announce,
    AwardKind,
    ChangeNightControls,
    EditItem,
    GiveMoreTime,
    ItemStatus,
    JoinNight,
    ListNightsOn,
    MoveItem,
    MoveOn,
    RemoveFromNight,
    RestFromNight,
    SetNightPhase,
    SkipItem,
)
from fliperama.contracts.tournaments.player_requests import JoinTournament, PressReady
from fliperama.contracts.tournaments.queries import GetTournament
from fliperama.contracts.tournaments.state import TournamentPhase as Phase
from fliperama.services.tournaments import match_flow
from fliperama.services.tournaments.models import Night, Series
from fliperama.services.tournaments.nights import progress
from tests.services.songs.library import stored_song
from tests.services.tournaments.driver import all_at_once, deliver, pass_time
from tests.services.tournaments.night_driver import NightDriver, plan

pytestmark = pytest.mark.postgresql


def names(night):
    return [item.plan.settings.name for item in night.board().items]


def test_one_start_leads_from_an_arena_through_a_final_to_the_podium(guest):
    night = NightDriver(guest, 4, plan(minutes=1), plan("single", top=2)).start()
    pass_time(60)
    night.wins(1, scores=(5, 0), longest_rally=7)
    night.wins(3, scores=(5, 3), longest_rally=21)
    pass_time(0)
    assert night.table() == [(1, 100), (3, 73), (2, 46), (0, 20)]
    pass_time(BREAK_S - 2)
    assert night.board().current is None
    pass_time(2)
    assert night.entered() == [1, 3]
    night.wins(3, 1)
    pass_time(0)
    board = night.board()
    assert board.summary.phase is Phase.FINISHED
    assert night.table() == [(3, 173), (1, 120), (2, 46), (0, 20)]
    assert [(row.place, row.previous_place) for row in board.table[:2]] == [(1, 2), (2, 1)]
    (rally,) = (award for award in board.awards if award.kind is AwardKind.RECORD)
    assert (night.number_of(rally.player_id), rally.value) == (2, 21)
    own = board.table[-1].records
    assert [record.value for record in own if record.figure == "longest_rally"] == [7]
    assert night.refusal(JoinNight, by=guest()).reason is Reason.NIGHT_OVER


def test_a_latecomer_is_put_into_the_running_item_if_it_has_a_place(guest):
    night = NightDriver(guest, 1, plan(), plan("single"), plan("round_robin", top=2)).start()
    for entered in ([0, 1], [1, 0], [0, 1]):
        night.people.append(guest())
        night.ask(JoinNight, by=night.people[-1])
        assert night.entered() == entered
        if len(night.people) == 2:
            night.ends_arena_with(1)
        elif len(night.people) == 3:
            night.wins(0, 1)
            pass_time(0)
        pass_time(BREAK_S)
    assert len(night.board().people) == 4


def test_nobody_enters_an_item_except_through_its_night(guest):
    night = NightDriver(guest, 2).start()
    with pytest.raises(Refusal):
        bus.ask(JoinTournament(guest(), night.board().current.tournament))


def test_those_who_rest_or_have_gone_home_hold_up_no_later_item(guest):
    night = NightDriver(guest, 5, plan("single"), plan("single"), plan())
    night.ask(RestFromNight, by=night.people[4]).start()
    assert night.entered() == [0, 1, 2, 3]
    night.wins(1, 2)
    bus.ask(PressReady(night.people[0], night.board().current.tournament))
    Series.objects.exclude(deadline=None).update(deadline=timezone.now())
    match_flow.forfeit_no_shows()
    night.wins(0, 1)
    pass_time(0), pass_time(BREAK_S)
    assert night.entered() == [0, 1, 2]
    night.ask(MoveOn, night.board().current.id)
    pass_time(0), pass_time(BREAK_S)
    assert [night.call(n).is_resting for n in range(5)] == [False, False, False, True, True]
    night.ask(JoinNight, by=night.people[4])
    assert night.call(4).match_id


def test_the_programme_is_reordered_skipped_and_added_to_as_it_runs(guest):
    night = NightDriver(guest, 2, *(plan(name=name) for name in "ABCD")).start()
    a, b, c, d = (item.id for item in night.board().items)
    night.ask(MoveItem, d, c).ask(SkipItem, b).ask(AddItem, plan(name="E")).ask(MoveItem, c, None)
    night.ask(EditItem, d, plan("swiss", name="D2"))
    assert names(night) == ["A", "B", "D2", "E", "C"]
    for request, arguments in ((MoveItem, (a, None)), (MoveItem, (c, a)), (SkipItem, (a,))):
        assert night.refusal(request, *arguments).reason is Reason.ALREADY_STARTED
    night.ends_arena_with(0).ask(MoveOn, d, False).ask(SkipItem, b, False)
    assert names(night) == ["A", "D2", "B", "E", "C"]
    assert night.board().upcoming.id == b


def test_two_presses_of_next_start_one_item_and_end_none(guest):
    night = NightDriver(guest, 2, plan(), plan()).start()
    first = night.board().current.id
    night.ends_arena_with(0)
    all_at_once(*[lambda: bus.ask(MoveOn(night.gm, night.code, first, True))] * 2)
    assert night.board().current is None
    second = night.board().upcoming.id
    all_at_once(*[lambda: bus.ask(MoveOn(night.gm, night.code, second, False))] * 2)
    assert night.item().clock.closes_at is None


def test_next_ends_a_swiss_after_its_round(guest):
    night = NightDriver(guest, 4, plan("swiss")).start()
    night.ask(MoveOn, night.board().current.id)
    night.wins(0, 2), night.wins(1, 3)
    pass_time(0)
    assert night.board().summary.phase is Phase.FINISHED
    assert len(night.table()) == 4


def test_a_pause_more_time_and_an_outage_hold_for_items_and_breaks(guest):
    night = NightDriver(guest, 2, plan(minutes=1), plan("single")).start()
    night.ask(SetNightPhase, Phase.PAUSED)
    pass_time(600)
    night.start().ask(GiveMoreTime)
    pass_time(350)
    assert night.item().clock.closes_at is None
    night.ends_arena_with(0).ask(SetNightPhase, Phase.PAUSED)
    pass_time(600)
    night.start().ask(GiveMoreTime)
    with transaction.atomic():
        progress.lengthen_breaks(timedelta(seconds=100))
    pass_time(BREAK_S + 155)
    assert night.board().current is None
    pass_time(5)
    deadline = night.call(0).deadline
    assert night.ask(GiveMoreTime).call(0).deadline == deadline + timedelta(minutes=1)


def test_a_bracket_with_too_few_waits_for_the_gm(guest):
    night = NightDriver(guest, 1, plan("single"))
    assert night.refusal(SetNightPhase, Phase.RUNNING).reason is Reason.TOO_FEW
    night = NightDriver(guest, 2, plan(), plan("single")).start().ends_arena_with(0)
    night.ask(RestFromNight, by=night.people[0])
    pass_time(BREAK_S)
    assert night.board().summary.phase is Phase.PAUSED
    assert night.board().upcoming


def test_ending_the_night_keeps_what_was_played_and_another_item_reopens_it(guest):
    night = NightDriver(guest, 4, plan(), plan()).start()
    night.wins(0)
    night.ask(SetNightPhase, Phase.FINISHED)
    pass_time(0)
    assert night.table() == [(0, 100), (1, 20)]
    assert night.board().summary.phase is Phase.FINISHED
    assert night.board().items[1].status is ItemStatus.SKIPPED
    night.ask(AddItem, plan())
    pass_time(BREAK_S)
    assert night.board().current
    assert night.board().awards == ()


def test_a_ruling_after_the_end_corrects_the_table(guest):
    night = NightDriver(guest, 2).start().ends_arena_with(0)
    code = night.board().items[0].tournament
    loser = bus.ask(GetTournament(None, code)).entrants[1].id
    bus.ask(AwardSeries(night.gm, code, "arena-1-1", loser))
    pass_time(0)
    assert night.table()[0] == (1, 100)


def test_a_bracket_that_is_over_is_corrected_but_never_played_again(guest):
    night = NightDriver(guest, 4, plan("single", top=2), plan("single"), plan()).start()
    night.wins(0, 1)
    pass_time(0), pass_time(BREAK_S)
    night.wins(0, 3)
    cut_short = night.item()
    night.ask(MoveOn, night.board().current.id)
    pass_time(0)
    with pytest.raises(Refusal) as caught:
        bus.ask(ReplaySeries(night.gm, night.board().items[0].tournament, "winners-1-1"))
    assert caught.value.reason is Reason.ITEM_OVER
    bus.ask(AwardSeries(night.gm, cut_short.summary.code, "winners-1-1", cut_short.entrants[3].id))
    pass_time(0)
    assert dict(night.table())[3] == 100
    assert bus.ask(GetTournament(None, cut_short.summary.code)).summary.phase is Phase.CANCELLED


def test_a_bye_alone_earns_no_night_points(guest):
    night = NightDriver(guest, 3, plan("swiss", swiss_rounds=1)).start()
    night.wins(0, 1)
    pass_time(0)
    assert night.table() == [(0, 100), (1, 20)]


def test_whoever_came_in_the_overtime_plays_if_the_arena_reopens(guest):
    night = NightDriver(guest, 2).start()
    night.ask(MoveOn, night.board().current.id)
    night.people.append(guest())
    assert night.ask(JoinNight, by=night.people[2]).entered() == [0, 1]
    assert night.ask(GiveMoreTime).entered() == [0, 1, 2]


def test_a_removed_guest_gets_no_points_back_by_logging_in(guest):
    night = NightDriver(guest, 4, plan(), plan()).start().ends_arena_with(0, 2)
    rude, account = night.people[0].player_id, night.people[1].player_id
    night.ask(RemoveFromNight, rude)
    deliver(GuestLoggedIn(rude, account))
    pass_time(BREAK_S)
    assert [number for number, _ in night.table()] == [2, 3]
    with pytest.raises(Refusal):
        bus.ask(GetChatMode(account, night.board().current.tournament))


def test_a_guest_who_logs_in_keeps_their_place_and_points(guest):
    night = NightDriver(guest, 2, plan(), plan()).start().ends_arena_with(0)
    before, night.people[0] = night.people[0], guest()
    deliver(GuestLoggedIn(before.player_id, night.people[0].player_id))
    pass_time(BREAK_S)
    assert night.table() == [(0, 100), (1, 20)]
    assert night.entered() == [0, 1]


def test_an_item_whose_song_is_removed_goes_on_with_a_built_in_one(guest):
    gm = replace(guest(), role=Role.GM)
    song = stored_song(gm)
    (material, *_) = bus.ask(ListMaterial(gm, frozenset({gm.player_id})))
    night = NightDriver(guest, 2, plan(game="smasher", options={"song": material.id}), gm=gm)
    assert night.board().upcoming.plan.settings.material
    deliver(MaterialRemoved(song.id))
    assert night.start().item().summary.settings.options["song"] == 0


def test_the_gm_keeps_order(guest):
    night = NightDriver(guest, 3, plan(), plan()).start().ends_arena_with(0)
    pass_time(BREAK_S)
    rude = night.people[0]
    assert rude.player_id in bus.ask(ListCurrentEvents(night.gm.player_id)).player_ids
    night.ask(RemoveFromNight, rude.player_id)
    assert night.call(0).is_out
    assert night.table() == [(1, 20)]
    assert night.refusal(JoinNight, by=rude).reason is Reason.REMOVED_FROM_EVENT
    night.ask(ChangeNightControls, names=NameRule.MADE_UP, is_locked=True)
    assert night.item().controls.names is NameRule.MADE_UP
    assert night.refusal(JoinNight, by=guest()).reason is Reason.EVENT_LOCKED
    assert night.ask(RemoveFromNight, rude.player_id, False).table()[0] == (0, 100)
    deliver(PlayerBanned(night.people[2].player_id))
    assert len(night.board().people) == 2
    assert night.ask(Announce, " Pizza  is here ").board().announcement == "Pizza is here"
    assert night.refusal(Announce, "x" * 141).detail == "text"
    assert night.ask(Announce, "").board().announced_at is None


@pytest.mark.parametrize(
    ("request_type", "arguments"),
    [
        (SetNightPhase, (Phase.RUNNING,)),
        (AddItem, (plan(),)),
        (SkipItem, (1,)),
        (MoveOn, (1,)),
        (GiveMoreTime, ()),
        (Announce, ("Hi",)),
        (ChangeNightControls, ()),
    ],
)
def test_another_gm_cannot_run_it(guest, request_type, arguments):
    other = replace(guest(), role=Role.GM)
    assert NightDriver(guest, 0).refusal(request_type, *arguments, by=other).reason is Reason.NOT_GM


def test_only_nights_that_are_on_are_offered_and_started_ones_first(guest):
    started, waiting, forgotten, cancelled = (NightDriver(guest, 0) for _ in range(4))
    started.start(), cancelled.start().ask(SetNightPhase, Phase.CANCELLED)
    Night.objects.filter(code=forgotten.code).update(changed_at=timezone.now() - timedelta(days=1))
    pass_time(0)
    assert [night.code for night in bus.ask(ListNightsOn())] == [started.code, waiting.code]
