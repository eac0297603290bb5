"""A guest's browser that logs in to an account, for the tests of merging."""

from fliperama.bus import outbox
from tests.services.accounts.steps import actor_of, guest_client, log_in, registered


class Returning:
    """One person: `browser` is their guest's, and `home` is logged in to their account."""

    def __init__(self):
        self.home, self.browser = registered(), guest_client()
        self.account, self.guest = actor_of(self.home), actor_of(self.browser)

    def merge(self):
        offer = log_in(self.browser).url
        self.browser.post(offer, {"merge": self.guest.player_id})
        outbox.relay()
