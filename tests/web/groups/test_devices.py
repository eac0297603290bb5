from django.test import Client
from django.utils import timezone

from fliperama.contracts.access import AccessRules
from fliperama.contracts.accounts import Role
from fliperama.services.accounts import totp
from fliperama.services.accounts.access import policy
from fliperama.services.accounts.groups import device_pages, devices
from fliperama.services.accounts.models import User
from fliperama.services.accounts.models.groups import WaitingDevice
from tests.services.accounts.people import client_as
from tests.services.accounts.steps import actor_of, guest_client
from tests.web.groups.steps import add, device_code, match_device

PAGE = "/accounts/device/"


def poll(client, query=""):
    return client.get(PAGE + query, headers={"HX-Request": "true"})


def let_in(client, code):
    return client.post("/accounts/let-in/", {"code": code, "confirmed": ""})


def test_a_gm_matches_a_devices_code_to_a_name(gm, group):
    ana, bia = add(gm, group, "Ana Lima", "Bia Reis")
    policy.store(AccessRules(admits_guests=False, admits_signups=False, trusts_network=False))
    device, neighbour = Client(), Client()
    code = device_code(device)
    assert code == device_code(device) != device_code(neighbour)
    assert "Ana Lima" not in device.get(PAGE).text
    # Over HTTPS its name starts with `__Host-`, and browsers drop such a cookie on another path.
    assert device.cookies[device_pages.COOKIE]["path"] == "/"
    assert poll(device).status_code == 204
    assert match_device(gm, group, code.lower(), ana.player_id).status_code == 302
    assert match_device(gm, group, code, bia.player_id).status_code == 404
    assert poll(neighbour).status_code == 204
    copy = Client()
    copy.cookies.update(device.cookies)
    assert device.get(poll(device, "?next=/rooms/")["HX-Redirect"]).url == "/rooms/"
    assert actor_of(device).player_id == ana.player_id
    assert (copy.get(PAGE).status_code, actor_of(copy)) == (200, None)


def test_a_guests_device_is_offered_the_merge(gm, group):
    [ana], device = add(gm, group, "Ana"), guest_client()
    match_device(gm, group, device_code(device), ana.player_id)
    assert device.get(PAGE).url.startswith("/accounts/merge/")


def test_a_code_expires(gm, group):
    [ana], device = add(gm, group, "Ana"), Client()
    code = device_code(device)
    WaitingDevice.objects.update(expires_at=timezone.now())
    assert match_device(gm, group, code, ana.player_id).status_code == 404
    assert "That code has expired" in poll(device).text
    assert device_code(device) != code
    devices.delete_expired_device_codes()
    assert WaitingDevice.objects.count() == 1


def test_a_match_lapses_if_the_member_gets_a_higher_role(gm, group):
    [ana], device = add(gm, group, "Ana"), Client()
    match_device(gm, group, device_code(device), ana.player_id)
    User.objects.filter(player=ana.player_id).update(role=Role.GM)
    assert (device.get(PAGE).status_code, actor_of(device)) == (200, None)


def test_an_admin_sees_which_device_asks_and_lets_it_in(database):
    admin = client_as(Role.ADMIN, "Ada")
    phone = Client(headers={"User-Agent": "Android Firefox"}, REMOTE_ADDR="192.0.2.9")
    code = device_code(phone)
    for stranger in (Client(), guest_client()):
        assert let_in(stranger, code).url.startswith("/accounts/login/")
    question = admin.post("/accounts/let-in/", {"code": code}).text
    assert "Firefox · Android</strong><br>192.0.2.9" in question
    assert poll(phone).status_code == 204
    assert "is being logged in" in admin.get(let_in(admin, code).url).text
    phone.get(PAGE)
    assert (actor_of(phone).name, actor_of(phone).role) == ("Ada", Role.ADMIN)


def test_a_device_that_is_let_in_still_needs_the_two_step_code(gm):
    totp.turn_on(User.objects.get(), totp.new_secret())
    phone = Client()
    let_in(gm, device_code(phone))
    assert (phone.get(PAGE).url, actor_of(phone)) == ("/accounts/login/code/", None)


def test_a_match_lapses_with_the_login_that_made_it(gm):
    phone = Client()
    let_in(gm, device_code(phone))
    gm.post("/accounts/logout/")
    assert (phone.get(PAGE).status_code, actor_of(phone)) == (200, None)


def test_guessing_device_codes_is_limited(gm, group):
    [ana], code = add(gm, group, "Ana"), device_code(Client())
    assert {let_in(gm, "wrong").status_code for _ in range(19)} == {400}
    assert match_device(gm, group, "wrong", ana.player_id).status_code == 404
    assert let_in(gm, code).status_code == 429
    assert match_device(gm, group, code, ana.player_id).status_code == 429
