"""Matches moving between the nodes of a real cluster, behind its one address."""

import signal
from contextlib import suppress

import httpx
import psycopg
import pytest
from websockets import WebSocketException

from fliperama.contracts.sockets import CloseCode
from tests.match_socket import Line
from tools.cluster import Cluster
from tools.harness.arcade import Visitor, start_online_match, wait_for

pytestmark = pytest.mark.cluster


class Duel:
    def __init__(self, cluster):
        self.cluster, self.visitors = cluster, (Visitor(cluster), Visitor(cluster))
        self.id = start_online_match(*self.visitors, "pong", points=21, speed=2)

    def sit(self, seat):
        """Tries until it gets in, as a browser does."""

        def knock():
            with suppress(WebSocketException, TimeoutError, httpx.HTTPError):
                ticket = self.visitors[seat].ticket(self.id)
                line = Line(self.cluster, self.id, ticket, open_timeout=2.5)
                line.points = sum(tally["points"] for tally in line.hear("snapshot")[1]["tallies"])
                return line

        return wait_for(knock, "a node to take the match", timeout_s=60)

    def play_a_point(self):
        """Returns the points that there were before, and a socket that is still open."""
        lines = [self.sit(0), self.sit(1)]
        for seat, line in enumerate(lines):
            line.say("ready")
            line.hear("status", "running", others=lines) if seat else None
        for seat, line in enumerate(lines):
            line.say("act", 1, seat, 0, 0)  # No serve lands in a corner.
        lines[0].hear("verdict", others=lines[1:])
        return lines[0].points, lines

    def node(self):
        (address,) = self.ask("SELECT node FROM matches_match WHERE id = %s", self.id)
        port = int(address.rpartition(":")[2])
        return next(name for name, its in self.cluster.ports.items() if its == port)

    def ask(self, query, *values):
        with psycopg.connect(self.cluster.postgres.url("fliperama_matches")) as connection:
            return connection.execute(query, values).fetchone()


def test_a_match_outlives_a_frozen_a_stopped_and_a_killed_node(open_folder):
    instances = {"web": 1, "accounts": 1, "lobby": 1, "stats": 1, "matches": 2}
    with Cluster(open_folder, instances=instances) as cluster:
        duel, other = Duel(cluster), Duel(cluster)
        lines = [duel.sit(0), other.sit(0)]
        assert duel.node() != other.node()

        _, lines = duel.play_a_point()
        frozen = cluster.instances[duel.node()]
        frozen.send(signal.SIGSTOP)
        before, successors = duel.play_a_point()
        assert before == 1
        leaving = cluster.instances[duel.node()]
        frozen.send(signal.SIGCONT)
        assert lines[0].close_code() == CloseCode.RETRY

        leaving.send(signal.SIGTERM)
        assert successors[0].close_code() == CloseCode.RETRY
        leaving.wait_until_gone()
        assert duel.ask("SELECT count(*) FROM matches_lease") == (1,)
        (newcomer := cluster.add("matches")).launch()
        before, lines = duel.play_a_point()
        assert before >= 2

        cluster.instances[duel.node()].stop(signal.SIGKILL)
        newcomer.wait_until_up()
        assert duel.play_a_point()[0] == before + 1
