"""Programs that call the API in this process, and a match for them to ask about."""

from uuid import UUID

from django.test import Client

from fliperama.bus import outbox
from fliperama.contracts.accounts import Role
from fliperama.contracts.catalogue import find_game
from fliperama.services.accounts import players, tokens
from fliperama.services.accounts.models import User
from fliperama.services.matches import ai_matches, store
from fliperama.services.stats import ranking_updates


class Program:
    def __init__(self, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        self.client = Client(enforce_csrf_checks=True, headers=headers)

    def send(self, method, path, body=""):
        send = getattr(self.client, method.lower())
        return send(f"/api/v1{path}", body or None, content_type="application/json")

    def __call__(self, method, path, body=""):
        response = self.send(method, path, body)
        assert response.status_code < 300, response.text
        outbox.relay()
        return response.json() if response.content else None

    def refusal(self, method, path, body=""):
        response = self.send(method, path, body)
        return response.status_code, response.json()["code"]


def program(name, role=Role.PLAYER, is_bot=False):
    user = User(username=name, email=f"{name}@example.org", role=role, is_bot=is_bot)
    user.save()
    player = players.create(user)
    made = Program(tokens.make(user, "test"))
    made.id = str(player.id)
    return made


def start_match(host, rival, **rules):
    code = host("POST", "/rooms", {"game": "pong", "options": {"points": 1}})["code"]
    host("PATCH", f"/rooms/{code}", rules or {"is_public": False})
    rival("POST", f"/rooms/{code}/join")
    return host("POST", f"/rooms/{code}/start")


def finish(match_id):
    """The AI stands in for both players, and the first seat wins."""
    saved, game = store.load(UUID(match_id)), find_game("pong")
    setup = game.set_up("duel", saved.fixture.options, (0, 0))
    store.finish_unseen(UUID(match_id), ai_matches.play_bots(game, setup, 2, ["hard", "easy"]))
    outbox.relay()
    ranking_updates.settle_new_matches()
