"""The platform's services know no game. import-linter holds the rest of the layering."""

import re
from pathlib import Path

import pytest

from fliperama import services

GAME_WORDS = re.compile(r"(?<![a-z])(song|track|chart|lane|paddle|boss)s?(?![a-z])", re.IGNORECASE)


@pytest.mark.parametrize("service", ["lobby", "matches", "stats", "tournaments"])
def test_a_service_has_no_word_of_any_game(service):
    files = list((Path(services.__file__).parent / service).rglob("*.py"))
    assert files
    leaks = [
        f"{file.name}: {line.strip()}"
        for file in files
        if file.parent.name != "migrations"
        for line in file.read_text(encoding="utf-8").splitlines()
        if GAME_WORDS.search(line)
    ]
    assert leaks == []
