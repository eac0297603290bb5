"""Every page and dialog of a busy arcade, shown one after another."""

from contextlib import contextmanager
from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.browser.conftest import LIGHT
from tests.browser.steps import until, wait_for_play
from tests.browser.world import PASSWORD, Person
from tests.releases.views import totp_code

STRANGER_PAGES = """
    /accounts/signup/ /accounts/login/ /accounts/reset/ /accounts/reset/spent/link/
    /accounts/confirm/spent/ /accounts/inactive/ /accounts/deleted/ /accounts/setup/spent/
    / /settings/ /history/ /statistics/ /friends/ /inbox/ /songs/ /watch/ {room} {open} {arena}
    /join/?code=NOSUCH /tournaments/new/ /nowhere/
    /accounts/card/ /accounts/device/ /accounts/screen/spent/ {invitation}
"""
ADMIN_PAGES = """
    / /games/pong/ /games/smasher/ /rooms/ {room} {other_room} /friends/ /services/
    /chat/ /chat/private/ /chat/private-{ana}/ /chat/muted/ /chat/reports/ /inbox/
    /history/ /history/?since=2030-01-01&until=2020-01-01&zone=UTC /statistics/
    /leaderboards/ /leaderboards/?game=smasher {match} {match}report/ {match}watch-replay/
    {score_attack}report/ {score_attack}challenge/ /statistics/?game=pong /games/pong/quick/
    /tournaments/ /tournaments/new/ {open} {open}edit/ {open}entrants/ {open}seeds/
    {open}projector/ {double} {double}projector/ {double}entrants/ {round_robin} {swiss}
    {finished} {finished}projector/ {finished}report/ {finished}entrants/{entrant}/report/ {series}
    /songs/ {song} {job} /songs/quotas/ /api/v1/docs
    /accounts/profile/ /accounts/settings/ /accounts/settings/password/ /accounts/settings/email/
    /accounts/settings/delete/ /accounts/settings/totp/ /accounts/tokens/ /accounts/tokens/bot/
    /accounts/admin/ /accounts/admin/{ana}/ /accounts/logout/
    /accounts/admin/add/ /accounts/invitations/ /accounts/screens/ /accounts/let-in/
    /accounts/admin/status/ /accounts/admin/appearance/ /accounts/admin/backups/
    /accounts/admin/old-data/ /accounts/admin/sso/
    /groups/ {group} {group}add/ {group}from/{club}/ {group}remove/{member}/ {group}erase/
    /moderation/ /moderation/log/ /moderation/players/?name=Ana /moderation/players/{ana}/
    {open}moderation/ {night}screen/
    /nights/ /nights/new/ {night} {night}console/ {night}edit/ {night}items/new/ {item}
    {night}raids/new/
    {arena} {arena}console/ {played} {played}report/ {played}screen/
    /seasons/new/ {season} {season}edit/
"""
PAGES_BEHIND_FORMS = "/accounts/login/code/ /accounts/merge/ /raid/A/"
# The tests of accounts and of single sign-on reach these, and check them with axe.
PAGES_IN_OTHER_TESTS = """
    /terms/ /accounts/setup/a/restore/ /accounts/admin/backups/a/ /accounts/settings/recovery-codes/
    /accounts/settings/sso/ /accounts/login/sso/choice/ /accounts/login/sso/callback/
"""
MAIN_PAGES = """
    / /games/smasher/ {room} /chat/ /history/ {match} {match}report/ /tournaments/new/ {double}
    {double}projector/ /songs/ {song} /settings/ /accounts/settings/ {arena} {arena}console/
"""


def main_pages(page, arcade, world):
    """A short walk, through a match and one page of each kind."""
    page.context.add_cookies(world.gil.cookies())
    _go(page, arcade.url + world.gil.open_room("pong", "ai:hard", points=1))
    yield from _pause_and_lose(page, world, "match")
    yield from _pages(page, arcade, world, MAIN_PAGES, "admin")
    page.context.clear_cookies()
    yield from _pages(page, arcade, world, "/accounts/signup/ {open}", "stranger")


def walk(page, arcade, world):
    """Yields the name of each scene while the page shows it. No step depends on the language."""
    page.context.add_cookies(world.gil.cookies())
    rated = f"{arcade.url}/m/{world.start_a_rated_match()}/"
    with _at(page, world.ana, rated), _at(page, world.bia, rated):
        yield from _matches(page, arcade, world)
    world.gil.find("/leaderboards/", "(Ana)")
    yield from _spectating(page, arcade, world)
    yield from _raid(page, arcade, world)
    yield from _pages(page, arcade, world, ADMIN_PAGES, "admin")
    yield from _hosting(page, arcade, world)
    yield from _dialogs(page, arcade, world)
    yield from _faults(page, arcade, world)
    yield from _lost_connection(page, arcade, world)
    yield from _reset(page, arcade, world)
    yield from _second_step(page, arcade)
    page.context.clear_cookies()
    yield from _pages(page, arcade, world, STRANGER_PAGES, "stranger")


def _go(page, url):
    page.goto(url)
    if not page.locator(".big-screen, .raid.projected").count():  # They have no chat to wait for.
        expect(page.locator("#chat-toggle")).to_be_enabled()


@contextmanager
def _at(page, person, url):
    """Someone else has the address open meanwhile."""
    small = {"viewport": {"width": 320, "height": 240}, "reduced_motion": "reduce"}
    with page.context.browser.new_context(**small) as context:
        context.add_init_script(LIGHT)
        context.add_cookies(person.cookies())
        context.new_page().goto(url)
        yield


def _submit(page, **fields):
    for name, text in fields.items():
        field = page.locator(f"main [name={name}]")
        field.fill(text)
    with page.expect_navigation():
        field.press("Enter")


def _pages(page, arcade, world, paths, who):
    for path in paths.split():
        _go(page, arcade.url + path.format(**world.names))
        yield f"{who} {path}"


def _matches(page, arcade, world):
    """Nobody plays well, so that each is soon over."""
    pong = world.gil.open_room("pong", "ai:hard", points=1)
    _go(page, arcade.url + pong)
    yield from _pause_and_lose(page, world, "match")
    _go(page, arcade.url + world.names["song"])
    page.sent.clear()
    page.locator(".song-ways [value=solo]").first.click()
    yield from _pause_and_lose(page, world, "score_attack")


def _spectating(page, arcade, world):
    match = world.start_a_public_match()
    with _at(page, world.ana, f"{arcade.url}/m/{match}/"):
        _go(page, f"{arcade.url}/")
        expect(page.locator(f"#go-{match}")).to_be_visible()
        yield "the home page, with a live match"
        _go(page, f"{arcade.url}/watch/")
        expect(page.locator(f"#go-{match}")).to_be_visible()
        yield "the live matches"
        page.locator(f"#go-{match}").click()
        expect(page.locator(".spectator-bar")).to_be_visible()
        yield "a match, to a spectator"


def _raid(page, arcade, world):
    screen = world.gil.send("/games/smasher/raids/", teams=2)
    path, code = screen.removesuffix("?projector"), world.gil.find(screen, r'join-code">(\w+)')
    page.context.clear_cookies()
    _go(page, f"{arcade.url}/raid/{code}/")
    yield "the way into a raid"
    page.context.add_cookies(world.gil.cookies())
    with _at(page, world.ana, arcade.url + path):
        _go(page, arcade.url + screen)
        expect(page.locator("#raid-joined li")).to_have_count(1)
        yield "a raid's screen, waiting"
        _go(page, arcade.url + path)
        expect(page.locator("#picker")).to_be_visible()
        yield "a raid's phone, waiting"
        page.locator("#start").click()
        expect(page.locator(".defend")).to_be_visible()
        yield "a raid's phone"
        page.locator("#open-menu").click()
        yield "a raid's menu"
        _go(page, arcade.url + screen)
        expect(page.locator("#raid-foe")).to_be_visible()
        yield "a raid's screen"
        page.goto("about:blank")  # Or it would follow the raid to its next round.
        world.gil.send("/games/smasher/raids/", code=code)
        _go(page, arcade.url + path)
        yield "a raid's result"


def _pause_and_lose(page, world, name):
    wait_for_play(page)
    page.keyboard.press("Escape")
    expect(page.locator("#menu")).to_be_visible()
    yield f"{name}, paused"
    page.keyboard.press("Escape")
    page.keyboard.down("w")
    expect(page.locator(".result")).to_be_visible()
    page.keyboard.up("w")
    yield f"{name}, over"
    world.names[name] = urlsplit(page.url).path
    until(page, lambda: page.request.get(f"{page.url}report/").ok)


def _hosting(page, arcade, world):
    """In a new room, since an old one passes to another host while Gil is elsewhere."""
    room = world.gil.open_room("pong", "online")
    _go(page, arcade.url + room)
    with _at(page, world.ana, arcade.url + room):
        world.ana.send(f"{room}watch/")
        expect(page.locator(".people button")).to_be_visible()
        yield "a room, to its host"


def _dialogs(page, arcade, world):
    _go(page, f"{arcade.url}{world.names['match']}watch-replay/")
    page.locator("[popovertarget=menu]").click()
    yield "a replay's menu"
    _go(page, f"{arcade.url}/history/")
    page.locator("[popovertarget=main-menu]").click()
    yield "the main menu"
    page.keyboard.press("Escape")
    page.locator("#chat-toggle").click()
    page.locator("[data-more]").first.click()
    yield "the chat panel"


def _faults(page, arcade, world):
    _go(page, f"{arcade.url}/tournaments/new/")
    _submit(page, name="", size="1")
    yield "a tournament's form, with errors"
    _go(page, f"{arcade.url}{world.names['open']}entrants/")
    page.locator("#roster-names").fill("Nobody\nAna")
    page.locator("form:has(#roster-names) button").first.click()
    page.locator("[name=confirm][value=add]").click()
    expect(page.locator("#roster-errors")).to_be_visible()
    yield "a list of entrants, with errors"
    _go(page, f"{arcade.url}/accounts/settings/password/")
    _submit(page, password="wrong", new_password="short")
    yield "an account's form, with errors"
    _go(page, f"{arcade.url}/friends/")
    page.locator("#friend").fill("Nobody")
    page.keyboard.press("Enter")
    expect(page.locator("#notices p")).to_be_visible()
    yield "a refusal"
    _go(page, f"{arcade.url}/accounts/profile/")
    page.evaluate("() => document.querySelector('main [name=name]').removeAttribute('maxlength')")
    _submit(page, name="w" * 70_000)
    yield "a form that is too large"
    _go(page, f"{arcade.url}/chat/muted/")
    page.evaluate("() => { document.querySelector('main button').value = 'neither' }")
    _submit(page, name="Ana")
    yield "a request that cannot be read"


def _lost_connection(page, arcade, world):
    _go(page, arcade.url + world.gil.open_room("pong", "local", points=21))
    expect(page.locator("#banner[data-phase=running]")).to_be_attached()
    arcade.stop()
    expect(page.locator("#banner[data-is-lost]")).to_be_visible()
    yield "a match without a connection"
    page.goto("about:blank")
    arcade.start()


def _reset(page, arcade, world):
    _go(page, f"{arcade.url}/accounts/admin/{world.ana.id}/")
    page.locator("[value=reset]").click()
    link = page.locator("#reset-link").input_value()
    yield "a reset link"
    page.context.clear_cookies()
    _go(page, link)
    expect(page.locator("[name=new_password]")).to_be_visible()
    yield "the form behind a reset link"
    page.context.add_cookies(world.gil.cookies())


def _second_step(page, arcade):
    _go(page, f"{arcade.url}/accounts/settings/totp/")
    secret = page.locator(".totp-key").inner_text()
    code = totp_code(secret)
    _submit(page, code=code, password=PASSWORD)
    page.context.clear_cookies()
    guest = Person(arcade)
    guest.open_room("pong", "online")
    page.context.add_cookies(guest.cookies())
    _go(page, f"{arcade.url}/accounts/login/")
    _submit(page, login="Gil", password=PASSWORD)
    assert urlsplit(page.url).path == PAGES_BEHIND_FORMS.split()[0]
    yield "the second step of a login"
    _submit(page, code=totp_code(secret))
    assert urlsplit(page.url).path == PAGES_BEHIND_FORMS.split()[1]
    yield "the offer to merge a guest"
