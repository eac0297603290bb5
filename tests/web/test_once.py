from django.template import engines
from django.utils import translation


def test_a_stretch_is_rendered_once_for_each_language_and_argument():
    source = "{% load once %}{% once kind %}{{ text }}{% endonce %}"
    render = engines["django"].from_string(source).render
    with translation.override("en"):
        assert render({"kind": 1, "text": "<a>"}) == "&lt;a&gt;"
        assert render({"kind": 1, "text": "b"}) == "&lt;a&gt;"
        assert render({"kind": 2, "text": "c"}) == "c"
    with translation.override("pt-br"):
        assert render({"kind": 1, "text": "d"}) == "d"
