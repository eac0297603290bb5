"""An assisted match is never rated, is on no board, and is not added up with the others."""

from msgspec.structs import replace

from fliperama import bus
from fliperama.contracts.lobby import ChangeOptions, GetRoom, RuleChanges
from fliperama.contracts.matches import MatchKind
from fliperama.contracts.messages import Reason
from fliperama.contracts.stats import GetBoard, GetRivalPerformance
from fliperama.contracts.tournaments.gm_requests import EditTournament
from tests.services.lobby.test_rooms import open_room, refusal_of
from tests.services.stats.results import SECOND_WINS, member, played
from tests.services.tournaments.driver import TournamentDriver

SLOWER = {"ball_percent": 50}


def test_a_room_cannot_be_both_rated_and_assisted(guest):
    host, rated = guest(), RuleChanges(is_rated=True)
    code = open_room(host, **SLOWER).code
    assert refusal_of(ChangeOptions(host, code, SLOWER, rated)) is Reason.ASSISTED
    bus.ask(ChangeOptions(host, code, {"ball_percent": 100}, rated))
    assert refusal_of(ChangeOptions(host, code, SLOWER)) is Reason.ASSISTED
    assert bus.ask(GetRoom(code)).options == {"points": 5, "speed": 1}


def test_only_a_casual_tournament_may_have_assists(guest):
    night = TournamentDriver(guest)
    assisted = replace(night.settings, options=SLOWER, is_rated=True)
    refusal = night.refusal(EditTournament, assisted)
    assert (refusal.reason, refusal.detail) == (Reason.BAD_PLAN, "is_rated")
    night.ask(EditTournament, replace(assisted, is_rated=False))
    assert night.info().summary.settings.options["ball_percent"] == 50


def test_an_assisted_play_sets_no_mark(database):
    ana, bia = member("ana").actor, member("bia").actor
    for who, percent in ((ana, 100), (bia, 200)):
        options = {"window_percent": percent}
        played(who, game="smasher", mode="attack", levels=("hard",), options=options)
    places = bus.ask(GetBoard(None, "smasher", "score.sunset-drive.medium")).places
    assert [place.player_id for place in places] == [ana.player_id]


def test_assisted_matches_are_counted_apart_in_statistics(database):
    ana, bia = member("ana"), member("bia")
    played(ana.actor, bia.actor, levels=SECOND_WINS)
    for _ in range(2):
        played(ana.actor, None, kind=MatchKind.AI, options=SLOWER)

    def verdicts(**query):
        return ana.get("/statistics/", query).context["statistics"].whole.results

    assert (verdicts(), verdicts(assists="with")) == ({"lost": 1}, {"won": 2})
    assert bus.ask(GetRivalPerformance(ana.actor.player_id, "pong")).results == {"lost": 1}
    assert len(ana.get("/history/").context["summaries"]) == 3
