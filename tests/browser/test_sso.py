"""The way to the provider and back, which a page's security policy could block."""

import re

import pytest
from oidc_provider_mock import run_server_in_thread
from playwright.sync_api import expect

from tests.browser.phones import PHONE, assert_usable

pytestmark = pytest.mark.browser


def log_in_at_provider(page, subject):
    page.locator("input[name=sub]").fill(subject)
    page.keyboard.press("Enter")


def test_an_admin_tests_a_provider_and_a_newcomer_comes_in_by_it(new_arcade, visit, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")
    with run_server_in_thread() as provider, new_arcade() as arcade:
        admin = visit(re.search(r"http\S+/setup/\S+/", arcade.output)[0], **PHONE)
        admin.context.route("https://**", lambda route: route.abort())  # The mock's style sheet.
        admin.locator("main [name=name]").fill("Host")
        admin.locator("main [name=email]").fill("host@example.org")
        admin.locator("[name=new_password]").fill("neon horizon 88")
        admin.keyboard.press("Enter")
        admin.get_by_role("link", name="Single sign-on").click()
        admin.get_by_label("The provider's name").fill("School")
        admin.get_by_label("Issuer URL").fill(f"http://localhost:{provider.server_port}")
        admin.get_by_label("Client ID").fill("arcade")
        admin.get_by_label("Client secret").fill("hush")
        admin.get_by_label("Offer it on the login page").check()
        admin.get_by_role("button", name="Save and test").click()
        log_in_at_provider(admin, "host")
        expect(admin.locator("main")).to_contain_text("It works")
        assert_usable(admin)
        admin.goto(f"{arcade.url}/accounts/settings/sso/")
        assert_usable(admin)

        admin.context.clear_cookies()
        namesake = {"email": "host@example.org", "email_verified": True}
        admin.request.put(f"http://localhost:{provider.server_port}/users/namesake", data=namesake)
        admin.goto(f"{arcade.url}/accounts/login/sso/")
        log_in_at_provider(admin, "namesake")
        expect(admin.locator("main")).to_contain_text("An account here has the address")
        assert_usable(admin)

        admin.context.clear_cookies()
        admin.goto(f"{arcade.url}/accounts/login/?next=/games/pong/")
        admin.get_by_role("link", name="Log in with School").click()
        log_in_at_provider(admin, "newcomer")
        expect(admin).to_have_url(f"{arcade.url}/games/pong/")
        expect(admin.get_by_role("button", name="Log out")).to_be_visible()
