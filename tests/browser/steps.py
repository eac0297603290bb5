"""What a player does in more than one test."""

from urllib.parse import urljoin

from playwright.sync_api import expect


def choose(page, button, points=1):
    """Starts a Pong duel from the game's own page, going there first if need be."""
    if page.url != (pong := urljoin(page.url, "/games/pong/")):
        page.goto(pong)
    page.get_by_label("Points to win").first.select_option(str(points))
    page.get_by_label("Ball speed").first.select_option("Fast")
    page.get_by_role("button", name=button).first.click()


def until(page, condition):
    for attempt in range(300):
        if found := condition():
            return found
        page.wait_for_timeout(min(50 + 10 * attempt, 250))
    raise TimeoutError("The page never got there")


def wait_for_play(page):
    until(page, lambda: ["ready"] in page.sent)
    expect(page.locator("#banner")).to_be_hidden()


def targets(page, seat):
    return [message[4] for message in page.sent if message[0] == "act" and message[2] == seat]


def scores(page):
    return [int(text) for text in page.locator(".side-score").all_inner_texts()]


def meet(visit, arcade):
    host = visit(f"{arcade.url}/games/pong/")
    choose(host, "Invite a friend online")
    return bring_in(host, visit(host.get_by_label("Link to this room").input_value()))


def bring_in(host, friend):
    friend.get_by_role("button", name="Take the seat").click()
    host.get_by_role("button", name="Start the match").click()
    for page in (host, friend):
        wait_for_play(page)
    return host, friend
