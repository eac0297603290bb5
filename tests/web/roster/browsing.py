"""Fills the list form in as a browser would."""

from collections import defaultdict
from html.parser import HTMLParser


class _RosterFields(HTMLParser):
    def __init__(self):
        super().__init__()
        self.fields, self._is_inside, self._select = defaultdict(list), False, ""

    def handle_starttag(self, tag, attrs):
        given = dict(attrs)
        if tag == "form":
            self._is_inside = given.get("class") == "roster"
        elif not self._is_inside:
            return
        elif tag == "select":
            self._select = given["name"]
        elif tag == "option" and "selected" in given:
            self.fields[self._select].append(given["value"])
        elif tag == "input" and (given.get("type") != "checkbox" or "checked" in given):
            self.fields[given["name"]].append(given.get("value", ""))


def fields_of(page):
    parser = _RosterFields()
    parser.feed(page.text)
    return dict(parser.fields)


def ticked(page):
    fields = fields_of(page)
    return [fields["row_name"][int(number)] for number in fields.get("row_ticked", [])]


def send(client, page, **changes):
    """Submit the preview on this page, with some fields changed."""
    return client.post(page.request["PATH_INFO"], fields_of(page) | changes)


def add_list(client, path, confirm="add", **given):
    """Give `names` or a `file`, and confirm the preview as it is."""
    return send(client, client.post(path, given), confirm=confirm)
