"""Matches moving between the nodes of a real cluster, behind its one address."""

import signal
from contextlib import suppress

import httpx
import psycopg
import pytest
from websockets import WebSocketException

from fliperama.contracts.sockets import CloseCode
from tests.match_socket import MatchSocket
from tools.cluster import Cluster
from tools.harness.arcade import Visitor, start_online_match, wait_for

pytestmark = pytest.mark.cluster


class Duel:
    def __init__(self, cluster):
        self.cluster, self.visitors = cluster, (Visitor(cluster), Visitor(cluster))
        self.id = start_online_match(*self.visitors, "pong", points=21, speed=2)

    def sit(self, seat):
        """Tries until it gets in, as a browser does."""

        def try_to_connect():
            with suppress(WebSocketException, TimeoutError, httpx.HTTPError):
                ticket = self.visitors[seat].ticket(self.id)
                client = MatchSocket(self.cluster, self.id, ticket, open_timeout=2.5)
                client.points = sum(
                    tally["points"] for tally in client.hear("snapshot")[1]["tallies"]
                )
                return client

        return wait_for(try_to_connect, "a node to take the match", timeout_s=60)

    def play_a_point(self):
        """Returns the points that there were before, and a socket that is still open."""
        clients = [self.sit(0), self.sit(1)]
        for seat, client in enumerate(clients):
            client.say("ready")
            client.hear("status", "running", others=clients) if seat else None
        for seat, client in enumerate(clients):
            client.say("act", 1, seat, 0, 0)  # No serve lands in a corner.
        clients[0].hear("verdict", others=clients[1:])
        return clients[0].points, clients

    def node(self):
        (address,) = self.ask("SELECT node FROM matches_match WHERE id = %s", self.id)
        port = int(address.rpartition(":")[2])
        return next(name for name, its in self.cluster.ports.items() if its == port)

    def ask(self, query, *values):
        with psycopg.connect(self.cluster.postgres.url("fliperama_matches")) as connection:
            return connection.execute(query, values).fetchone()


@pytest.mark.slow
def test_a_match_outlives_a_frozen_a_stopped_and_a_killed_node(open_folder):
    instances = {"web": 1, "accounts": 1, "lobby": 1, "stats": 1, "matches": 2}
    with Cluster(open_folder, instances=instances) as cluster:
        duel, other = Duel(cluster), Duel(cluster)
        clients = [duel.sit(0), other.sit(0)]
        assert duel.node() != other.node()

        _, clients = duel.play_a_point()
        frozen = cluster.instances[duel.node()]
        frozen.send(signal.SIGSTOP)
        before, successors = duel.play_a_point()
        assert before == 1
        leaving = cluster.instances[duel.node()]
        frozen.send(signal.SIGCONT)
        assert clients[0].close_code() == CloseCode.RETRY

        leaving.send(signal.SIGTERM)
        assert successors[0].close_code() == CloseCode.RETRY
        leaving.wait_until_gone()
        assert duel.ask("SELECT count(*) FROM matches_lease") == (1,)
        (newcomer := cluster.add("matches")).launch()
        before, clients = duel.play_a_point()
        assert before >= 2

        cluster.instances[duel.node()].stop(signal.SIGKILL)
        newcomer.wait_until_up()
        assert duel.play_a_point()[0] == before + 1
