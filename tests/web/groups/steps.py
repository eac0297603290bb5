"""What a GM and their members do through the pages."""

from django.test import Client


def make_group(gm, name):
    return gm.post("/groups/", {"name": name}).url


def send_list(gm, group, *names):
    form = {"row_name": names, "row_ticked": range(len(names)), "confirm": "add"}
    return gm.post(f"{group}add/", form)


def add(gm, group, *names):
    """Returns the new cards."""
    return send_list(gm, group, *names).context["cards"]


def names_in(gm, group):
    return [member.name for member in gm.get(group).context["members"]]


def type_code(client, code, query=""):
    client.get("/accounts/card/")
    return client.post(f"/accounts/card/{query}", {"code": code})


def holder_of(card):
    client = Client()
    assert type_code(client, card.code).status_code == 302
    return client


def works(card):
    return type_code(Client(), card.code).status_code == 302


def device_code(client):
    return client.get("/accounts/device/").context["code"]


def match_device(gm, group, code, player_id):
    return gm.post(group, {"action": "let-in", "code": code, "player": player_id})
