"""`{% once a b %}`, for the stretches of every page that are the same for nearly everyone."""

from django import template
from django.template.base import FilterExpression, Parser, Token
from django.utils.translation import get_language

register = template.Library()


class OnceNode(template.Node):
    def __init__(self, keys: list[FilterExpression], nodelist: template.NodeList) -> None:
        self.nodelist, self._keys = nodelist, keys
        self._rendered: dict[tuple[object, ...], str] = {}

    def render(self, context: template.Context) -> str:
        key = get_language(), *(str(expression.resolve(context)) for expression in self._keys)
        if key not in self._rendered:
            self._rendered[key] = self.nodelist.render(context)
        return self._rendered[key]


@register.tag
def once(parser: Parser, token: Token) -> OnceNode:
    """Render up to `{% endonce %}` once for each language and each combination of the arguments.

    The content must depend on nothing else. Each is kept for good, so they must have few values.
    """
    keys = [parser.compile_filter(argument) for argument in token.split_contents()[1:]]
    nodelist = parser.parse(("endonce",))
    parser.delete_first_token()
    return OnceNode(keys, nodelist)
