"""The word filter sees through disguises, and lets ordinary names and places through."""

import pytest

from fliperama.services.accounts.moderation.word_filter import WordFilter, compiled

# ruff: noqa: RUF001
DISGUISED = [
    "fuCker", "aSs", "cU", "fu\u200bcker", "fu\u00adcker",
    "shit", "SHIT99", "s h i t", "s.h.i.t", "sh it", "shiiiit", "$h1t", "ѕhіt", "ｓｈｉｔ",
    "sh\u200dit", "BigShit", "xXmotherfuckerXx", "f-u-c-k", "fvck", "a s s", "b!tch",
    "Mërda", "m3rd4", "c a r a l h o", "vai tomar no cú", "filho da p u t a", "PoRrA",
    "por ra", "𝐩𝐮𝐭𝐚",
]  # fmt: skip
ORDINARY = [
    "Scunthorpe", "Penistone", "Sussex", "Cockburn", "Dickinson", "Matsushita",
    "Fukushima", "Assis", "Cassandra", "Nigeria", "Niger", "Curitiba", "Cunha", "Porto",
    "Porras", "Anália", "Ana L.", "Picasso", "Maria Eduarda dos Santos Albuquerque",
    "Merdan", "Hassan", "Shiite", "Putin", "007", "455", "🔥🔥", "李明", "as soon as",
    "put a coin in", "it's hit me", "who're you", "the pen is mine", "por nada",
    "pôr no ar", "computador", "disputa", "a via do norte", "c u later", "Viaduto do Chá",
]  # fmt: skip


def test_rude_words_are_found_however_they_are_spelt():
    assert [text for text in DISGUISED if not compiled(None).finds(text)] == []


def test_ordinary_names_places_and_sentences_pass():
    assert [text for text in ORDINARY if compiled(None).masked(text) != text] == []


def test_only_the_word_is_masked():
    assert compiled(None).masked("Que m é r d a, Zé! ﬁne shit") == "Que *********, Zé! ﬁne ****"


@pytest.mark.parametrize(
    ("word_list", "found"),
    [
        ("", []),
        ("# cat\n\n*\n!", []),
        ("Cat", ["cat", "cat nap"]),
        ("cat*\r\n!cat nap", ["cat", "cats"]),
        ("*cat*", ["cat", "cats", "scatter", "cat nap"]),
        ("(.+\n🍆", ["a 🍆"]),
    ],
)
def test_an_admins_list_has_whole_words_parts_and_exceptions(word_list, found):
    texts = ["cat", "cats", "scatter", "cat nap", "a 🍆"]
    assert list(filter(WordFilter(word_list).finds, texts)) == found
