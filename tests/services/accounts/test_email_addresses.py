"""Nothing tells a visitor whether an e-mail address has an account."""

import re
from dataclasses import replace

import pytest
from django.contrib.auth.hashers import MD5PasswordHasher
from django.test import Client

from fliperama import bus
from fliperama.contracts.accounts import OfferSetup
from fliperama.services.accounts import limits
from fliperama.services.accounts.models import AccessPolicy
from tests.services.accounts.steps import (
    PASSWORD,
    actor_of,
    follow_reset,
    log_in,
    logged_in,
    register,
    registered,
)

pytestmark = pytest.mark.usefixtures("database", "quick_hashes")
TAKEN, FREE = "joao@example.org", "nobody@example.org"
MINE = "my own password 7"
VARYING = re.compile(
    r'(token" value=|"X-CSRFToken": |data-login=|data-player=|login" value=)"[^"]*"|<time.*</time>'
)


@pytest.fixture
def with_mail(database, quick_hashes, settings):
    registered(email=TAKEN)
    settings.EMAIL_HOST = "127.0.0.1"


def seen(response, *own_words):
    """All of an answer but its random parts, and what the visitor typed themselves."""
    text = VARYING.sub("", response.text)
    for word in own_words:
        text = text.replace(word, "")
    return response.status_code, response.get("Location"), sorted(response.cookies), text


def link_in(mail):
    return re.search(r"/accounts/\S+", mail.body)[0]


def change(client, address, password=PASSWORD):
    return client.post("/accounts/settings/email/", {"email": address, "password": password})


@pytest.mark.parametrize("way", ["registering", "changing"])
def test_with_mail_a_taken_address_is_answered_like_a_free_one(with_mail, mailoutbox, way):
    def experience(name, address):
        client, first = Client(), address if way == "registering" else f"{name}@example.org"
        answers = [register(client, name, first, MINE)]
        answers += [change(client, address, MINE)] if way == "changing" else []
        assert (actor_of(client).name, mailoutbox[-1].to) == (name, [address])
        answers += [client.get(f"/accounts/settings/{page}") for page in ("", "email/")]
        answers += [log_in(Client(), login, MINE) for login in (name, address)]
        account = client.post("/accounts/settings/data/").json()["account"]
        assert (account["email"], account["pending_email"]) == (None, address)
        return [seen(answer, address, name) for answer in answers]

    assert experience("Prober", TAKEN) == experience("Newcomer", FREE)
    assert actor_of(logged_in(login=TAKEN)).name == "João Grilo"


def test_the_owner_of_a_taken_address_is_told_and_gets_no_link_to_give_it_away(
    with_mail, mailoutbox
):
    for number in range(5):
        registered(name=f"Prober {number}", email=TAKEN.upper())
    assert [link_in(mail) for mail in mailoutbox] == ["/accounts/reset/"] * 3
    Client().post("/accounts/reset/", {"email": TAKEN})
    assert ("João" in mailoutbox[-1].body, "Prober" in mailoutbox[-1].body) == (True, False)


def test_an_address_goes_to_whoever_confirms_it_first_by_a_click(with_mail, mailoutbox):
    registered(name="Squatter", email=FREE, password=MINE)
    registered(name="Chicó", email=FREE)
    squatters, own = map(link_in, mailoutbox)
    assert "Chicó" in Client().get(own).text
    assert log_in(Client(), FREE).status_code == 200
    assert "is confirmed" in Client().post(own).text
    for spent in (own, squatters, own[:-3] + "/"):
        assert "has expired" in Client().post(spent).text
    assert actor_of(logged_in(login=FREE)).name == "Chicó"


def test_the_old_address_holds_until_the_new_one_is_confirmed(with_mail, mailoutbox):
    client = logged_in()
    for address in ("typo@example.org", FREE):
        change(client, address)
    typo, right = map(link_in, mailoutbox)
    Client().post("/accounts/reset/", {"email": FREE})
    assert "/accounts/reset/" not in mailoutbox[-1].body
    assert "has expired" in Client().post(typo).text
    assert logged_in(login=TAKEN)
    Client().post(right)
    assert (log_in(Client(), TAKEN).status_code, log_in(Client(), FREE).status_code) == (200, 302)


def test_a_password_is_reset_through_an_address_that_was_never_confirmed(with_mail, mailoutbox):
    registered(name="Chicó", email=FREE)
    Client().post("/accounts/reset/", {"email": FREE})
    assert "is confirmed" in Client().post(link_in(mailoutbox[-1])).text
    Client().post("/accounts/reset/", {"email": FREE})
    assert follow_reset(mailoutbox[-1].body, MINE)
    assert logged_in(login="Chicó", password=MINE)


def test_a_mistyped_address_gets_nothing_that_outlasts_its_correction(with_mail, mailoutbox):
    owner = registered(name="Chicó", email="typo@example.org")
    Client().post("/accounts/reset/", {"email": "typo@example.org"})
    (stray,) = re.findall(r"/accounts/\S+", mailoutbox[-1].body)
    change(owner, FREE)
    assert "has expired" in Client().post(stray).text


@pytest.mark.parametrize("way", ["reset", "change"])
def test_a_new_password_calls_off_a_change_of_address(with_mail, mailoutbox, way):
    owner = registered(name="Chicó", email=FREE)
    Client().post(link_in(mailoutbox[-1]))
    change(logged_in(login="Chicó"), "thief@example.org")
    thiefs_link = link_in(mailoutbox[-1])
    if way == "reset":
        Client().post("/accounts/reset/", {"email": FREE})
        assert follow_reset(mailoutbox[-1].body, MINE)
    else:
        owner.post("/accounts/settings/password/", {"password": PASSWORD, "new_password": MINE})
    assert "has expired" in Client().post(thiefs_link).text


def test_one_network_can_have_only_so_many_e_mails_sent(with_mail, mailoutbox, monkeypatch):
    monkeypatch.setattr(limits, "MAILS_PER_ADDRESS", replace(limits.MAILS_PER_ADDRESS, times=2))
    pages = [Client().post("/accounts/reset/", {"email": f"{n}@example.org"}) for n in range(3)]
    assert ["could not be sent" in page.text for page in pages] == [False, False, True]
    assert len(mailoutbox) == 2


def test_a_failing_mail_server_gives_nothing_away_and_stops_no_registration(with_mail, monkeypatch):
    def refuse(*_, **__):
        raise ConnectionRefusedError

    monkeypatch.setattr("django.core.mail.EmailMessage.send", refuse)
    answers = [seen(Client().post("/accounts/reset/", {"email": a}), a) for a in (TAKEN, FREE)]
    assert answers[0] == answers[1]
    assert "could not be sent" in change(registered(name="Chicó", email=FREE), FREE).text


def test_wrong_passwords_cost_and_count_alike_for_any_address(monkeypatch):
    registered(email=TAKEN)
    monkeypatch.setattr(limits, "GUESSES_PER_NAME", replace(limits.GUESSES_PER_NAME, times=2))
    hashes, encode = [], MD5PasswordHasher.encode
    monkeypatch.setattr(
        MD5PasswordHasher, "encode", lambda *given: hashes.append(1) or encode(*given)
    )

    def guess(login):
        hashes.clear()
        return seen(log_in(Client(), login, "a guess"), login), len(hashes)

    assert [guess("João Grilo")[1] for _ in range(3)] == [1, 1, 0]
    assert [guess(TAKEN) for _ in range(3)] == [guess(FREE) for _ in range(3)]


def test_without_mail_the_address_is_optional():
    for name in ("Ana", "Bia"):
        assert (
            "No e-mail address" in registered(name=name, email="").get("/accounts/settings/").text
        )
    admin = {"name": "Dora", "new_password": PASSWORD, "admits_signups": "on"}
    assert Client().post(bus.ask(OfferSetup()), admin).status_code == 302
    change(registered(email=TAKEN), "")
    assert registered(name="Heir", email=TAKEN)


def test_without_mail_the_refusal_is_rate_limited_and_then_all_addresses_are_refused_alike():
    def is_told(answer):
        return "Another account has" in answer.text

    registered(email=TAKEN)
    prober = registered(name="Prober", email="")
    assert not is_told(register(Client(), "Ana", TAKEN, password="short"))
    assert not is_told(change(prober, TAKEN, password="wrong"))
    for _ in range(5):
        assert is_told(register(Client(), "Ana", TAKEN))
        assert is_told(change(prober, TAKEN))
    taken, free = (seen(register(Client(), "Ana", address), address) for address in (TAKEN, FREE))
    assert (taken, "Too many addresses" in taken[-1]) == (free, True)
    assert registered(name="Ana", email="")
    AccessPolicy.objects.create(trusts_network=True)
    assert register(Client(REMOTE_ADDR="192.0.2.9"), "Bia", FREE).status_code == 302
