"""A pupil comes in by name, and their teacher stays in charge from a phone."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_tournaments import PHONE, audit
from tests.browser.world import Person, first_admin, hold

pytestmark = [pytest.mark.browser, pytest.mark.node]


@pytest.fixture(scope="module")
def running_arcade(new_arcade):
    with new_arcade() as arcade:
        yield arcade


def test_a_name_is_approved_and_changed_from_a_phone(visit, arcade):
    teacher = first_admin(arcade, "Gil")
    path = hold(teacher, "Class 7B")
    teacher.send(f"{path}moderation/", names="approved")
    Person(arcade).send(f"{path}join/", display_name="Bia")
    pupil = visit(arcade.url + path, **PHONE)
    expect(pupil.get_by_role("button", name="Join the tournament")).to_have_count(1)
    audit(pupil)
    pupil.get_by_label("What should we call you?").fill("Bia")
    pupil.keyboard.press("Enter")
    expect(pupil.locator("#own-name")).to_contain_text("#")

    gm = visit(arcade.url + path, **PHONE)
    gm.context.add_cookies(teacher.cookies())
    gm.reload()
    gm.get_by_role("button", name="Approve all").click()
    expect(pupil.locator("#results bdi")).to_have_text(["Bia [1]", "Bia [2]"])
    gm.locator("#results").get_by_text("Bia [2]").click()
    expect(gm.get_by_label("New name")).to_have_value("Bia")
    audit(gm)
    gm.get_by_role("button", name="5 minutes").click()
    expect(gm.locator("#moderation")).to_contain_text("Silenced until")
    gm.get_by_label("New name").fill("Bia Reis")
    gm.keyboard.press("Enter")
    expect(pupil.locator("#own-name")).to_have_text("You play as Bia Reis.")
    gm.once("dialog", lambda question: question.accept())
    gm.get_by_role("button", name="Ban", exact=True).click()
    expect(pupil.locator(".ban")).to_contain_text("You are banned")
    expect(gm.locator("#results bdi")).to_have_text(["Bia"])
