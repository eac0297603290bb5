import gettext

import pytest

from tools.translations import Catalogue, catalogues

BOOKS = list(catalogues())


@pytest.mark.parametrize(
    "catalogue", BOOKS, ids=[f"{b.path.parents[3].name}/{b.path.name}" for b in BOOKS]
)
def test_every_text_is_translated_and_compiled(catalogue):
    assert catalogue.faults() == [], "Run `python -m tools.translations`, and fill in the .po file"
    with catalogue.path.with_suffix(".mo").open("rb") as file:
        compiled = gettext.GNUTranslations(file)
    for text, forms in catalogue.translations().items():
        if len(text) == 1:
            assert (compiled.gettext(*text),) == forms
        else:
            assert (compiled.ngettext(*text, 1), compiled.ngettext(*text, 2)) == forms


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("view.py", 'message = _(\n    "Insert coin"\n)'),
        ("page.html", "{% translate 'Insert coin' %}"),
        ("page.html", "{% blocktranslate %}Insert coin{% endblocktranslate %}"),
        (
            "page.html",
            "{% blocktranslate count n=2 %}Insert coin{% plural %}Coins{% endblocktranslate %}",
        ),
        ("scene.js", 'write(gettext("Insert coin"));'),
    ],
)
def test_a_missing_translation_is_found(tmp_path, name, source):
    (tmp_path / name).write_text(source)
    catalogue = Catalogue(tmp_path / "django.po", "pt_BR", (tmp_path / name,))
    assert catalogue.faults() == ["untranslated: Insert coin"]
