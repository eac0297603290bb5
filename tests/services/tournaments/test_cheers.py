from fliperama import bus
from fliperama.contracts.matches import IssueTicket
from fliperama.contracts.tournaments.controls import ChangeControls
from fliperama.services.matches import tickets
from tests.services.tournaments.driver import TournamentDriver


def test_a_gm_turns_cheers_off_for_whoever_comes_to_watch(guest):
    event, fan = TournamentDriver(guest, 2).start(), guest()
    match_id = event.begin(0, 1).match_id

    def may_cheer():
        return tickets.read(bus.ask(IssueTicket(fan, match_id))).may_cheer

    assert may_cheer()
    event.ask(ChangeControls, has_cheers=False)
    assert not may_cheer()
