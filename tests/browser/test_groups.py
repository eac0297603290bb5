import re

import pytest
import segno
from django.core.signing import Signer
from playwright.sync_api import expect

from fliperama.runtime import card_links
from tests.browser.test_tournaments import PHONE, audit, go_back, plan_a_night, press
from tests.services.accounts.steps import PASSWORD

pytestmark = pytest.mark.browser
FIRST_NAMES = ["Bia", "Caio", "Davi", "Élida", "Fábio"]
SURNAMES = ["Lima", "Reis", "Souza", "Nguyen", "O'Neil"]
CLASS = ["Ana", "Ana", "Maria Eduarda dos Santos Albuquerque", "李雷", "Zoë Müller"]
CLASS += [f"{first} {last}" for first in FIRST_NAMES for last in SURNAMES]
SHOWN = ["Ana [1]", "Ana [2]", *CLASS[2:]]


@pytest.fixture(scope="module")
def running_arcade(new_arcade):
    with new_arcade() as arcade:
        yield arcade


@pytest.fixture
def gm(visit, arcade):
    page = visit(re.search(r"http\S+/setup/\S+", arcade.output)[0], **PHONE)
    for label, text in {"Name": "Gil", "New password": PASSWORD}.items():
        page.get_by_label(label, exact=True).fill(text)
    page.keyboard.press("Enter")
    expect(page.locator("#who")).to_have_text("Gil")
    return page


def link_on(card, arcade):
    """The link that a card should lead to, once its QR code is shown to hold just that."""
    code = card.locator(".card-code").text_content()
    key = (arcade.data_dir / "secret.key").read_text().strip()
    link = f"{arcade.url}/accounts/card/#{Signer(key=key, salt=card_links.SALT).sign(code)}"
    assert card.locator("path").last.get_attribute("d") in segno.make_qr(link, mask=2).svg_inline()
    return link


def pages_printed(page, paper):
    return len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper)))


@pytest.mark.slow  # It takes a class through four browsers, and audits every page on the way.
def test_a_class_goes_from_a_file_to_cards_to_a_bracket_and_comes_back(visit, arcade, gm):
    gm.goto(f"{arcade.url}/groups/")
    gm.get_by_label("Name of a new group").fill("6B")
    audit(gm)
    press(gm, "Make the group")
    gm.get_by_role("link", name="Add members").click()
    rows = [f"{number};{name};pupil{number}@example.org" for number, name in enumerate(CLASS, 1)]
    text = "\r\n".join(["Nº;Nome;E-mail", *rows]).encode("utf-8-sig")
    upload = {"name": "6B.csv", "mimeType": "text/csv", "buffer": text}
    gm.get_by_label("Or a file").set_input_files(upload)
    press(gm, "Preview the names")
    expect(gm.locator(".roster-rows :checked")).to_have_count(30)
    audit(gm)
    gm.get_by_role("button", name="Add them and make their cards").dblclick()
    expect(gm.locator(".card-name")).to_have_text(SHOWN)
    audit(gm)
    assert [pages_printed(gm, paper) for paper in ("A4", "Letter")] == [4, 4]
    codes = gm.locator(".card-code").all_text_contents()
    link = link_on(gm.locator(".login-card").nth(2), arcade)
    gm.reload()
    expect(gm.locator("#members [data-person]")).to_have_count(30)
    audit(gm)
    group = gm.url
    ids = {
        row.locator("[data-person]").text_content(): row.get_attribute("data-author")
        for row in gm.locator("#members li").all()
    }

    gm.goto(f"{arcade.url}/tournaments/")
    plan_a_night(gm).get_by_label("Maximum entrants").fill("32")
    press(gm, "Create the tournament")
    gm.get_by_role("link", name="Manage entrants").click()
    gm.get_by_label("Group", exact=True).select_option("6B (30)")
    press(gm, "Add the group")
    expect(gm.locator("#entrants bdi")).to_have_count(30)
    go_back(gm)
    press(gm, "Start the tournament")
    bracket = gm.locator(".tree [data-person]")
    expect(bracket.first).to_be_attached()
    assert set(bracket.all_text_contents()) - {"Bye"} == set(SHOWN)

    typist = visit(f"{arcade.url}/accounts/card/", **PHONE)
    audit(typist)
    typist.get_by_label("Code on your card").fill(codes[1].lower().replace("-", " "))
    press(typist, "Log in")
    scanner = visit(link, **PHONE)
    forgetful = visit(f"{arcade.url}/accounts/device/", **PHONE)
    audit(forgetful)
    gm.goto(group)
    gm.get_by_label("Code on the device").fill(forgetful.locator("#device-code").text_content())
    gm.get_by_label("Member", exact=True).select_option("李雷")
    press(gm, "Let the device in")
    for page, name in ((typist, SHOWN[1]), (scanner, SHOWN[2]), (forgetful, "李雷")):
        expect(page.locator("body")).to_have_attribute("data-player", ids[name])

    gm.get_by_role("button", name=re.compile("Replace card.*Maria")).click()
    expect(gm.locator(".card-name")).to_have_text([SHOWN[2]])
    expect(scanner.locator("#who")).to_have_count(0)

    scanner.goto(f"{arcade.url}/accounts/device/")
    gm.goto(f"{arcade.url}/accounts/let-in/")
    audit(gm)
    gm.get_by_label("Code on the device").fill(scanner.locator("#device-code").text_content())
    press(gm, "Continue")
    expect(gm.get_by_text("This device asks")).to_be_visible()
    audit(gm)
    press(gm, "It is mine: let it in")
    expect(scanner.locator("#who")).to_have_text("Gil")

    gm.goto(f"{arcade.url}/groups/")
    gm.get_by_label("Name of a new group").fill("Chess club")
    press(gm, "Make the group")
    gm.get_by_role("link", name="Add members").click()
    gm.get_by_role("link", name="6B").click()
    expect(gm.get_by_role("checkbox")).to_have_count(30)
    audit(gm)
    for page in (f"remove/{ids['李雷']}/", "erase/"):
        gm.goto(group + page)
        audit(gm)
    expect(gm.locator("main")).to_contain_text("This deletes 30 accounts")
