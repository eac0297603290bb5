"""Every route under /accounts/, as every kind of visitor."""

import re

import pytest
from django.test import Client
from django.urls import URLPattern

from fliperama.contracts.accounts import Role
from fliperama.services.accounts import urls
from tests.services.accounts.people import client_as
from tests.services.accounts.steps import actor_of, guest_client

pytestmark = pytest.mark.usefixtures("database")
VISITORS = ("stranger", "guest", "spectator", "player", "gm", "admin")
# "in" is a redirect to the login page, and "on" is a redirect to any other.
# fmt: off
ROUTES = {
    #                                        stranger guest spectator player GM admin
    ("GET", "signup/"):                      "200 200 on  on  on  on",
    ("POST", "signup/"):                     "200 200 on  on  on  on",
    ("GET", "login/"):                       "200 200 on  on  on  on",
    ("POST", "login/"):                      "200 200 on  on  on  on",
    ("GET", "login/code/"):                  "in  in  on  on  on  on",
    ("POST", "login/code/"):                 "in  in  in  in  in  in",
    ("GET", "merge/"):                       "in  in  on  on  on  on",
    ("POST", "merge/"):                      "in  in  on  on  on  on",
    ("GET", "logout/"):                      "on  on  200 200 200 200",
    ("GET", "inactive/"):                    "200 200 200 200 200 200",
    ("GET", "reset/"):                       "200 200 200 200 200 200",
    ("POST", "reset/"):                      "200 200 200 200 200 200",
    ("GET", "reset/<uidb64>/<token>/"):      "200 200 200 200 200 200",
    ("POST", "reset/<uidb64>/<token>/"):     "200 200 200 200 200 200",
    ("GET", "confirm/<token>/"):             "200 200 200 200 200 200",
    ("POST", "confirm/<token>/"):            "200 200 200 200 200 200",
    ("GET", "setup/<slug:token>/"):          "404 404 404 404 404 404",
    ("POST", "setup/<slug:token>/"):         "404 404 404 404 404 404",
    ("GET", "profile/"):                     "in  200 200 200 200 200",
    ("POST", "profile/name/"):               "in  in  200 200 200 200",
    ("POST", "profile/display-name/"):       "in  on  on  on  on  on",
    ("POST", "profile/avatar/"):             "in  on  on  on  on  on",
    ("POST", "profile/picture/"):            "in  in  200 200 200 200",
    ("GET", "pictures/<slug:digest>.webp"):  "404 404 404 404 404 404",
    ("GET", "settings/"):                    "in  200 200 200 200 200",
    ("GET", "settings/password/"):           "in  in  200 200 200 200",
    ("POST", "settings/password/"):          "in  in  200 200 200 200",
    ("GET", "settings/email/"):              "in  in  200 200 200 200",
    ("POST", "settings/email/"):             "in  in  200 200 200 200",
    ("GET", "settings/totp/"):               "in  in  200 200 200 200",
    ("POST", "settings/totp/"):              "in  in  200 200 200 200",
    ("GET", "settings/recovery-codes/"):     "in  in  on  on  on  on",
    ("POST", "settings/logins/"):            "in  in  on  on  on  on",
    ("POST", "settings/data/"):              "in  200 200 200 200 200",
    ("GET", "settings/delete/"):             "in  200 200 200 200 200",
    ("GET", "tokens/"):                      "in  in  200 200 200 200",
    ("POST", "tokens/"):                     "in  in  200 200 200 200",
    ("POST", "tokens/revoke/"):              "in  in  on  on  on  on",
    ("GET", "tokens/bot/"):                  "in  in  200 200 200 200",
    ("POST", "tokens/bot/"):                 "in  in  200 200 200 200",
    ("GET", "deleted/"):                     "200 200 200 200 200 200",
    ("GET", "admin/add/"):                   "in  403 403 403 403 200",
    ("GET", "admin/"):                       "in  403 403 403 403 200",
    ("GET", "admin/<uuid:player_id>/"):      "in  403 403 403 403 200",
    ("POST", "admin/<uuid:player_id>/"):     "in  403 403 403 403 400",
    ("POST", "admin/"):                      "in  403 403 403 403 on",
    ("POST", "settings/delete/"):            "in  on  200 200 200 200",
    ("POST", "logout/"):                     "on  on  on  on  on  on",
}
# fmt: on


def outcome(response):
    if response.status_code == 302:
        return "in" if response.url.startswith("/accounts/login/") else "on"
    return str(response.status_code)


def test_the_table_has_every_route():
    """The included ones, such as those of groups and invitations, have tests of their own."""
    own = {str(url.pattern) for url in urls.urlpatterns if isinstance(url, URLPattern)}
    assert {route for _, route in ROUTES} == own


@pytest.mark.parametrize("visitor", VISITORS)
def test_each_visitor_gets_what_the_table_says(visitor):
    someone = actor_of(client_as(Role.PLAYER, "Someone")).player_id
    unregistered = {"stranger": Client, "guest": guest_client}.get(visitor)
    client = unregistered() if unregistered else client_as(Role[visitor.upper()], "Visitor")
    got = {}
    for method, route in ROUTES:
        path = re.sub(r"<.*?>", "MQ", route.replace("<uuid:player_id>", str(someone)))
        got[method, route] = outcome(client.generic(method, f"/accounts/{path}"))
    column = VISITORS.index(visitor)
    assert got == {request: row.split()[column] for request, row in ROUTES.items()}
