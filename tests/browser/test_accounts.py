import asyncio
import email
import email.policy
import re
import socket
from io import BytesIO
from threading import Thread

import pytest
from aiosmtpd.smtp import SMTP
from PIL import Image
from playwright.sync_api import expect

from tests.browser.phones import PHONE, assert_usable
from tests.releases.views import totp_code
from tools.harness.arcade import wait_for

pytestmark = pytest.mark.browser
PASSWORD = "neon horizon 88"


class Mailbox(list):
    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        self.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"


@pytest.fixture(scope="module")
def mailbox():
    mails, loop = Mailbox(), asyncio.new_event_loop()
    listener = socket.create_server(("127.0.0.1", 0))
    mails.port = listener.getsockname()[1]
    thread = Thread(target=loop.run_forever)
    thread.start()
    serving = loop.create_server(lambda: SMTP(mails, hostname="localhost"), sock=listener)
    server = asyncio.run_coroutine_threadsafe(serving, loop).result()
    yield mails
    loop.call_soon_threadsafe(server.close)
    loop.call_soon_threadsafe(loop.stop)
    thread.join()
    loop.close()


@pytest.fixture(scope="module")
def running_arcade(new_arcade, mailbox):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FLIPERAMA_MAIL_HOST", "127.0.0.1")
        patch.setenv("FLIPERAMA_MAIL_PORT", str(mailbox.port))
        patch.setenv("FLIPERAMA_MAIL_SECURITY", "none")
        arcade = new_arcade()
        arcade.start()
    yield arcade
    arcade.stop()


def send(page, answers):
    for label, text in answers.items():
        field = page.locator("main").get_by_label(label, exact=True)
        field.fill(text)
    with page.expect_navigation():
        field.press("Enter")


def click(page, name):
    with page.expect_navigation():
        page.locator("main :is(a, button)").filter(has_text=name).first.click()


@pytest.mark.slow  # test_security.py follows the mailed link too.
def test_a_forgotten_password_is_reset_from_the_real_email(visit, arcade, mailbox):
    old = visit(f"{arcade.url}/accounts/signup/?next=/accounts/settings/", **PHONE)
    send(old, {"Name": "Chicó", "E-mail": "chico@example.org", "Password": PASSWORD})
    (confirmation,) = wait_for(lambda: mailbox, "the confirmation")
    page = visit(re.search(r"http\S+", confirmation.get_content())[0], **PHONE)
    assert_usable(page)
    click(page, "Confirm")
    page.goto(f"{arcade.url}/accounts/login/")
    click(page, "Forgot your password?")
    send(page, {"E-mail": "chico@example.org"})
    (mail,) = wait_for(lambda: mailbox[1:], "the reset link")
    assert mail["To"] == confirmation["To"] == "chico@example.org"
    page.goto(re.search(r"http\S+", mail.get_content())[0])
    send(page, {"New password": "striped sun 1984"})
    send(page, {"Name or e-mail": "chico@example.org", "Password": "striped sun 1984"})
    expect(page.locator("#who")).to_have_text("Chicó")
    assert "/accounts/login/" in old.request.get(f"{arcade.url}/accounts/settings/").url


def test_logging_out_leaves_nothing_private_in_another_tab(visit, arcade):
    page = visit(f"{arcade.url}/accounts/signup/")
    send(page, {"Name": "Bia", "E-mail": "bia@example.org", "Password": PASSWORD})
    other = page.context.new_page()
    other.goto(f"{arcade.url}/accounts/settings/#content")
    expect(other.locator("main")).to_contain_text("bia@example.org")
    page.get_by_role("button", name="Log out").click()
    expect(other.get_by_label("Name or e-mail")).to_be_visible()
    assert "bia@example.org" not in other.content()


def test_the_first_admin_sets_up_the_arcade_and_their_account_on_a_phone(visit, arcade):
    page = visit(re.search(r"http\S+/setup/\S+", arcade.output)[0], **PHONE)
    click(page, "Restore a backup")
    assert_usable(page)
    page.go_back()
    assert_usable(page)
    page.get_by_label("Guests may play").uncheck()
    send(page, {"Name": "Dora", "E-mail": "dora@example.org", "New password": PASSWORD})
    assert_usable(page)
    click(page, "People")
    expect(page.get_by_label("Guests may play")).not_to_be_checked()
    assert_usable(page)
    click(page, "Appearance")
    page.get_by_label("Rules and privacy terms").fill("Be kind.")
    click(page, "Save")
    page.goto(f"{arcade.url}/terms/")
    assert_usable(page)
    page.goto(f"{arcade.url}/accounts/admin/backups/")
    click(page, "Make one now")
    click(page, "Download")
    assert_usable(page)

    page.goto(f"{arcade.url}/accounts/profile/")
    photo = BytesIO()
    Image.effect_noise((600, 400), 80).save(photo, "PNG")
    picture = {"name": "me.png", "mimeType": "image/png", "buffer": photo.getvalue()}
    page.get_by_label("Your own picture").set_input_files(picture)
    click(page, "Upload")
    expect(page.locator(".portrait img")).to_have_js_property("naturalWidth", 192)
    assert_usable(page)

    click(page, "Account settings")
    assert_usable(page)
    click(page, "Turn on")
    assert_usable(page)
    secret = page.locator(".totp-key").inner_text()
    code = totp_code(secret)
    send(page, {"Code from the app": code, "Current password": PASSWORD})
    assert_usable(page)
    page.goto(f"{arcade.url}/accounts/settings/")
    click(page, "End login")
    page.goto(f"{arcade.url}/accounts/login/")
    send(page, {"Name or e-mail": "Dora", "Password": PASSWORD})
    send(page, {"Code": code})
    expect(page.locator("#who")).to_have_text("Dora")
