from dataclasses import replace

from django.test import Client
from django.urls import reverse

from fliperama.contracts.access import AccessRules
from fliperama.contracts.accounts import Role
from fliperama.runtime import card_links
from fliperama.services.accounts import email_addresses, roles, tokens, totp
from fliperama.services.accounts.access import policy
from fliperama.services.accounts.groups import codes, limits
from fliperama.services.accounts.models import Login, Player, Token, User
from fliperama.services.accounts.models.groups import Card
from tests.services.accounts.people import client_as
from tests.services.accounts.steps import actor_of, guest_client, sockets_closed
from tests.web.groups.steps import add, device_code, holder_of, match_device, type_code, works


def scan(card):
    return Client().post("/accounts/card/", {"link": card_links.path_for(card.code).split("#")[1]})


def test_a_code_is_typed_in_any_case_and_spacing_even_in_a_closed_arcade(gm, group):
    [ana] = add(gm, group, "Ana")
    policy.store(AccessRules(admits_guests=False, admits_signups=False, trusts_network=False))
    client, typed = Client(), " ".join(ana.code.lower().replace("-", "\u2013"))
    assert type_code(client, typed, "?next=/rooms/").url == "/rooms/"
    assert actor_of(client).player_id == ana.player_id
    assert type_code(client, typed, "?next=//example.org/").url == "/"


def test_a_code_is_stored_as_a_hash_that_needs_the_secret_key(gm, group, settings):
    [ana] = add(gm, group, "Ana")
    assert Card.objects.get().digest == codes.CARD.digest(ana.code)
    settings.SECRET_KEY = "another"
    assert Card.objects.get().digest != codes.CARD.digest(ana.code)


def test_replacing_a_card_ends_what_the_old_one_opened(gm, group):
    ana, bia = add(gm, group, "Ana", "Bia")
    finder, friend, waiting = holder_of(ana), holder_of(bia), Client()
    tokens.make(User.objects.get(player=ana.player_id), "kept")
    match_device(gm, group, device_code(waiting), ana.player_id)
    with sockets_closed(finder):
        [new] = gm.post(f"{group}cards/{ana.player_id}/").context["cards"]
    waiting.get("/accounts/device/")
    assert (actor_of(finder), actor_of(waiting), Token.objects.count()) == (None, None, 0)
    assert (works(ana), scan(ana).status_code, works(new)) == (False, 400, True)
    assert actor_of(friend)
    assert [card.name for card in gm.post(f"{group}cards/").context["cards"]] == ["Ana", "Bia"]
    assert (actor_of(friend), works(new)) == (None, False)


def test_replacing_a_card_removes_an_address_that_could_reset_the_password(gm, group):
    ana, bia = add(gm, group, "Ana", "Bia")
    for card in (ana, bia):
        email_addresses.assign(User.objects.get(player=card.player_id), f"{card.name}@example.org")
    gm.post(f"{group}cards/{ana.player_id}/")
    kept = User.objects.filter(email__endswith="@example.org", player__made_by__isnull=False)
    assert [user.email for user in kept] == ["Bia@example.org"]


def test_two_step_login_waits_for_a_password_since_it_ends_the_card(gm, group):
    [ana] = add(gm, group, "Ana")
    page = holder_of(ana).get(reverse("switch_totp"), follow=True)
    assert "Your login card stops working once you have a password" in page.text


def test_a_card_stops_once_its_account_is_more_than_a_members(gm, group):
    cards = ana, bia, caio, davi = add(gm, group, "Ana", "Bia", "Caio", "Davi")
    User.objects.filter(player=ana.player_id).update(password="a hash")
    User.objects.filter(player=bia.player_id).update(role=Role.GM)
    totp.turn_on(User.objects.get(player=caio.player_id), totp.new_secret())
    roles.ban(Player.objects.get(id=davi.player_id))
    admin, code = client_as(Role.ADMIN, "Ada"), device_code(Client())
    for card in cards:
        assert (works(card), scan(card).status_code) == (False, 400)
        for staff in (gm, admin):
            assert staff.post(f"{group}cards/{card.player_id}/").status_code == 403
            assert match_device(staff, group, code, card.player_id).status_code == 403
    assert gm.post(f"{group}cards/").context["cards"] == []


def test_only_an_admin_gives_a_login_to_a_member_whom_someone_else_made(gm, group):
    [ana] = add(gm, group, "Ana")
    Player.objects.filter(id=ana.player_id).update(made_by=None)
    path = f"{group}cards/{ana.player_id}/"
    assert gm.post(path).status_code == 403
    assert client_as(Role.ADMIN, "Ada").post(path).status_code == 200


def test_a_second_card_takes_over_a_shared_computer(gm, group):
    ana, bia = add(gm, group, "Ana", "Bia")
    computer = holder_of(ana)
    with sockets_closed(computer):
        type_code(computer, bia.code)
    assert actor_of(computer).player_id == bia.player_id
    assert not Login.objects.filter(player=ana.player_id).exists()


def test_a_guest_who_types_a_card_is_offered_the_merge(gm, group):
    [ana], guest = add(gm, group, "Ana"), guest_client()
    guest_id = actor_of(guest).player_id
    offer = type_code(guest, ana.code, "?next=/rooms/").url
    assert guest.post(offer, {"merge": guest_id}).url == "/rooms/"
    assert Player.objects.get(id=guest_id).merged_into_id == ana.player_id


def test_guessers_lock_out_neither_their_neighbours_nor_a_scanned_card(gm, group, monkeypatch):
    allowance = replace(limits.CARD_GUESSES_PER_ADDRESS, times=11)
    monkeypatch.setattr(limits, "CARD_GUESSES_PER_ADDRESS", allowance)
    [ana], guesser, wrong = add(gm, group, "Ana"), Client(), "CCCCC-CCCCC"
    guesser.get("/accounts/card/")
    guesses = [guesser.post("/accounts/card/", {"code": wrong}).status_code for _ in range(12)]
    assert guesses == [400] * 10 + [429] * 2
    assert type_code(guesser, ana.code).status_code == 429
    assert type_code(Client(), "too short").status_code == 400
    assert [works(ana), works(ana)] == [True, True]
    assert type_code(Client(), wrong).status_code == 400
    assert type_code(Client(), ana.code).status_code == 429
    unsigned = {"link": f"{ana.code}:none", "code": ana.code}
    assert Client().post("/accounts/card/", unsigned).status_code == 429
    assert scan(ana).status_code == 302
