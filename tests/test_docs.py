"""The docs lead nowhere that does not exist."""

import re
from pathlib import Path
from uuid import uuid4

import pytest
from django.urls import resolve

from fliperama.cli import main

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def prose_of(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.S)


def anchors_in(page):
    headings = re.findall(r"^#+ (.+)", prose_of(page), flags=re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_in(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose_of(page)):
        yield (page.parent / path).resolve() if path else page, anchor


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    for target, anchor in links_in(page):
        assert target.exists()
        assert not anchor or anchor in anchors_in(target)


def test_the_readme_links_to_every_page():
    assert set(PAGES) - {target for target, _ in links_in(ROOT / "README.md")} == {
        ROOT / "README.md"
    }


def test_every_feature_has_a_screen_and_a_test_that_exist():
    rows = re.findall(r"^\| [^*].* \| (`.*) \| (.*) \|$", prose_of(ROOT / "docs/features.md"), re.M)
    assert len(rows) > 50
    for screens, tests in rows:
        for screen in re.findall(r"`(.+?)`", screens):
            if screen.startswith("/"):
                assert resolve(screen.replace("/m/ID", f"/m/{uuid4()}").replace("ID", "1"))
            else:
                assert screen.removeprefix("fliperama ") in main.commands
        paths = re.findall(r"`(.+?)`", tests)
        assert paths
        assert [path for path in paths if not (ROOT / "tests" / path).is_file()] == []
