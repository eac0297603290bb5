"""A night on a real server, which its GM runs through the API."""

import httpx

from tools.harness.arcade import wait_for
from tools.harness.tokens import client_options


def arena(points=1, **changes):
    """The plan for an arena of fast Pong."""
    options = {"points": points, "speed": 2}
    return {"name": "Arena", "game": "pong", "format": "arena", "options": options} | changes


class ApiNight:
    def __init__(self, arcade, gm_token, *items):
        self.http = httpx.Client(**client_options(arcade, gm_token))
        made = self.http.post("/nights", json={"name": "Friday", "items": items})
        self.code = made.raise_for_status().json()["code"]
        self.path = f"/n/{self.code}/"

    def read(self):
        return self.http.get(f"/nights/{self.code}").raise_for_status().json()

    def tournament(self, item=0):
        code = self.read()["items"][item]["tournament"]
        return self.http.get(f"/tournaments/{code}").raise_for_status().json()

    def start(self, people):
        """Waits until so many people have joined."""
        wait_for(lambda: self.read()["people_count"] == people, "everyone to join")
        self._set_phase("running")

    def finish(self):
        self._set_phase("finished")

    def press(self, item, button):
        """The button is `start` or `end`."""
        item_id = self.read()["items"][item]["id"]
        self.http.post(f"/nights/{self.code}/items/{item_id}/{button}").raise_for_status()

    def live_match(self, item=0, besides=None):
        """Waits for a match of the item to be under way, and returns its id."""

        def look():
            live = (each for each in self.tournament(item)["series"] if each["progress"] == "live")
            return next((each["match_id"] for each in live if each["match_id"] != besides), None)

        return wait_for(look, "a match")

    def _set_phase(self, phase):
        self.http.put(f"/nights/{self.code}/phase", json={"phase": phase}).raise_for_status()
