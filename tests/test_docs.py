"""The docs lead nowhere that does not exist."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])


def prose_of(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.S)


def anchors_in(page):
    headings = re.findall(r"^#+ (.+)", prose_of(page), flags=re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_in(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose_of(page)):
        yield (page.parent / path).resolve() if path else page, anchor


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_link_leads_to_a_file_and_a_heading(page):
    for target, anchor in links_in(page):
        assert target.exists()
        assert not anchor or anchor in anchors_in(target)


def test_the_readme_links_to_every_page():
    assert set(PAGES) - {target for target, _ in links_in(ROOT / "README.md")} == {
        ROOT / "README.md"
    }


def test_every_picture_is_shown_on_a_page():
    shown = {target for page in PAGES for target, _ in links_in(page)}
    assert set(ROOT.glob("docs/images/*")) - shown == set()
