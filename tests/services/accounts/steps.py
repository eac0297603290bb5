"""What a visitor does in more than one test."""

import re
import time
from base64 import b32decode
from contextlib import contextmanager

from cryptography.hazmat.primitives.hashes import SHA1
from cryptography.hazmat.primitives.twofactor.totp import TOTP
from django.test import Client

from fliperama import bus
from fliperama.contracts.accounts import AdmitGuest, Identify, login_topic

PASSWORD = "neon horizon 88"
COOKIE = "fliperama_login"


def actor_of(client):
    cookie = client.cookies.get(COOKIE)
    return bus.ask(Identify(cookie.value)) if cookie else None


def guest_client():
    client = Client()
    client.cookies[COOKIE] = bus.ask(AdmitGuest("192.0.2.1")).cookie
    return client


def register(client, name="João Grilo", email="joao@example.org", password=PASSWORD):
    form = {"username": name, "email": email, "password1": password}
    return client.post("/accounts/signup/", form)


def registered(**details):
    client = Client()
    assert register(client, **details).status_code == 302
    assert actor_of(client)
    return client


def log_in(client, login="João Grilo", password=PASSWORD):
    client.get("/accounts/login/")
    return client.post("/accounts/login/", {"login": login, "password": password})


def logged_in(**details):
    client = Client()
    assert log_in(client, **details).status_code == 302
    assert actor_of(client)  # A ban and a request for a code are redirects too.
    return client


def follow_reset(link, password):
    client = Client()
    form = client.get(re.search(r"/accounts/reset/\S+/", link)[0])
    return form.status_code == 302 and client.post(form.url, {"new_password": password})


@contextmanager
def sockets_closed(client):
    """Checks that the login's sockets are told to close by what happens inside."""
    told = []
    stop = bus.subscribe(login_topic(actor_of(client).login_id), told.append)
    yield
    stop()
    assert set(told) == {'{"type":"LoginEnded"}'}


def code_for(secret, steps=0):
    """Computed without allauth, as an authenticator app would."""
    return TOTP(b32decode(secret), 6, SHA1(), 30).generate(time.time() + 30 * steps).decode()


def turn_totp_on(client):
    page = client.get("/accounts/settings/totp/").context
    form = {"sealed": page["sealed"], "password": PASSWORD, "code": code_for(page["secret"])}
    assert client.post("/accounts/settings/totp/", form | {"code": "x"}).status_code == 200
    assert len(client.post("/accounts/settings/totp/", form).context["codes"]) == 10
    return page["secret"]
