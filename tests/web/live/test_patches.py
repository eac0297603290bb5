import random

import pytest

from fliperama.web.live.patches import Markup, patch
from tests.web.live.pages import patched


def lists(title, *groups):
    items = ("".join(f'<li id="r{key}">{text}</li>' for key, text in rows) for rows in groups)
    return f"<h1>{title}</h1>" + "".join(f"<ol>{each}</ol>" for each in items)


@pytest.mark.parametrize("seed", range(3))
def test_a_patch_turns_the_old_html_into_the_new(seed):
    dice, kinds = random.Random(seed), set()

    def some_html():
        keys = dice.sample(range(7), dice.randrange(8))
        rows = [
            (key, dice.choice("aab")) for key in (keys if dice.random() < 0.2 else sorted(keys))
        ]
        cut = dice.randrange(len(rows) + 1)
        return lists(dice.choice("aaab"), rows[:cut], rows[cut:])

    for _ in range(1000):
        old, new = some_html(), some_html()
        change = patch(Markup(old), Markup(new))
        kinds.add(type(change))
        assert patched(old, change) == new
    assert kinds == {str, list}


def test_a_new_line_in_a_long_list_is_sent_alone():
    old, new = (lists("Chat", [(n, "hi") for n in range(start, start + 30)]) for start in (0, 1))
    assert patch(Markup(old), Markup(new)) == [
        ("r29", "afterend", '<li id="r30">hi</li>'),
        ("r0", "remove", ""),
    ]


def test_rows_that_only_move_are_not_sent_again():
    rows = [(n, "a long row") for n in range(5)]
    assert "a long row" not in patch(Markup(lists("", rows)), Markup(lists("", rows[::-1])))
