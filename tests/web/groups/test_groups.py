from uuid import UUID

from django.test import Client

from fliperama import bus
from fliperama.contracts.accounts import ChooseName, Role
from fliperama.services.accounts import players
from fliperama.services.accounts.groups import editing, members, queries
from fliperama.services.accounts.models import Group, ModerationEntry, Player, User
from tests.services.accounts.people import client_as
from tests.services.accounts.steps import actor_of
from tests.web.api.programs import program
from tests.web.groups.steps import add, holder_of, make_group, names_in, send_list, works


def take_from(gm, group, other, *cards):
    path = f"{group}from/{other.split('/')[2]}/"
    return gm.post(path, {"player": [card.player_id for card in cards]})


def test_a_list_makes_full_players_and_two_anas_are_two_people(gm, group):
    names = ["Ana", "007", "Ana", "Maria Eduarda dos Santos Albuquerque", "🦊", "<b>李雷</b>"]
    sheet = send_list(gm, group, *names)
    cards = sheet.context["cards"]
    assert [card.name for card in cards] == ["Ana [1]", "007", "Ana [2]", *names[3:]]
    assert "<b>" not in sheet.text
    actors = [actor_of(holder_of(card)) for card in cards]
    assert [(actor.name, actor.is_guest) for actor in actors] == [(name, False) for name in names]
    assert len({actor.player_id for actor in actors}) == len(names)
    assert queries.export(Player.objects.get(id=cards[1].player_id)) == [
        {"name": "6B", "listed_name": "007"}
    ]


def test_a_sheet_is_neither_compressed_nor_stored(gm, group):
    add(gm, group, "Ana")
    sheet = gm.post(f"{group}cards/", headers={"Accept-Encoding": "gzip"})
    assert "Content-Encoding" not in sheet
    assert "no-store" in sheet["Cache-Control"]
    assert gm.get(group, headers={"Accept-Encoding": "gzip"})["Content-Encoding"] == "gzip"


def test_a_card_has_the_address_that_other_devices_reach(gm, group, settings):
    settings.SHARED_URL, settings.ALLOWED_HOSTS = "http://192.0.2.7:8000", ["localhost"]
    gm.defaults["HTTP_HOST"] = "localhost"
    sheet = send_list(gm, group, "Ana").text
    assert "http://192.0.2.7:8000/accounts/card/" in sheet
    assert "localhost" not in sheet


def test_a_list_with_bad_names_adds_nobody_and_marks_each(gm, group):
    response = send_list(gm, group, "Ana", "Bia [BOT]", "Caio [2]")
    assert response.status_code == 400
    assert [bool(row.error) for row in response.context["roster"].rows] == [False, True, True]
    assert names_in(gm, group) == []


def test_sending_a_list_again_adds_only_those_who_are_new(gm, group):
    bia = add(gm, group, "Ana", "Bia")[1]
    bus.ask(ChooseName(actor_of(holder_of(bia)), "Star"))
    added = send_list(gm, group, "ANA", "Bia", "Ana", "Caio").context["added"]
    assert ([card.name for card in added.cards], added.skipped) == (
        ["Ana [2]", "Caio"],
        ["ANA", "Bia"],
    )
    assert "Listed as <bdi>Bia</bdi>" in gm.get(group).text


def test_a_namesake_is_added_on_request_and_only_once(gm, group):
    add(gm, group, "Ana")
    for _ in range(2):
        gm.post(f"{group}namesakes/", {"name": "Ana", "member_count": 1})
    assert names_in(gm, group) == ["Ana [1]", "Ana [2]"]


def test_groups_and_members_have_limits(gm, group, monkeypatch):
    monkeypatch.setattr(members, "MAX_MEMBERS", 2)
    monkeypatch.setattr(editing, "MAX_GROUPS_PER_GM", 1)
    add(gm, group, "Ana")
    assert "A group may have" in send_list(gm, group, "Bia", "Caio").text
    assert names_in(gm, group) == ["Ana"]
    assert make_group(gm, " 6B ") == group
    statuses = [gm.post("/groups/", {"name": name}).status_code for name in ("7A", " ", "a\0")]
    assert statuses == [409, 400, 400]


def test_only_its_gm_and_admins_reach_a_group(gm, group):
    [ana] = add(gm, group, "Ana")
    other_gm = client_as(Role.GM, "Rui")
    own = make_group(other_gm, "7A")
    pages = ["", "add/", "erase/", "cards/", f"cards/{ana.player_id}/", f"remove/{ana.player_id}/"]
    form = {"action": "archive", "accounts_to_delete": 1, "name": "Bia"}
    for client, status in ((Client(), 403), (holder_of(ana), 403), (other_gm, 404)):
        assert {client.get(group + page).status_code for page in pages} == {status}
        posts = [client.post(group + page, form) for page in (*pages, "namesakes/")]
        assert {response.status_code for response in posts} == {status}
    assert take_from(other_gm, own, group, ana).status_code == 404
    assert take_from(other_gm, own, own, ana).status_code == 403
    assert "6B" not in other_gm.get("/groups/").text
    assert works(ana)
    [bia] = add(client_as(Role.ADMIN, "Ada"), group, "Bia")
    assert gm.post(f"{group}cards/{bia.player_id}/").status_code == 200


def test_an_archived_group_keeps_its_people_and_is_out_of_use(gm, group):
    [ana] = add(gm, group, "Ana")
    gm.post(group, {"action": "archive"})
    assert "This group is archived" in send_list(gm, group, "Bia").text
    assert gm.post(f"{group}cards/").status_code == 409
    assert works(ana)
    gm.post(group, {"action": "restore"})
    gm.post(group, {"action": "rename", "name": "7B"})
    assert len(add(gm, group, "Bia")) == 1
    assert list(ModerationEntry.objects.order_by("id").values_list("action", flat=True)) == [
        "group_made", "members_added", "group_archived", "group_restored", "group_renamed",
        "members_added",
    ]  # fmt: skip


def test_erasing_deletes_only_those_who_exist_for_the_group(gm, group):
    ana, bia, caio, davi, eva = add(gm, group, "Ana", "Bia", "Caio", "Davi", "Eva")
    take_from(gm, make_group(gm, "Chess"), group, bia)
    User.objects.filter(player=caio.player_id).update(password="a hash")
    User.objects.filter(player=davi.player_id).update(role=Role.GM)
    Player.objects.filter(id=eva.player_id).update(made_by=None)
    assert "This deletes 1 account " in gm.get(f"{group}erase/").text
    assert gm.post(f"{group}erase/", {"accounts_to_delete": 0}).status_code == 409
    assert gm.post(f"{group}erase/", {"accounts_to_delete": 1}).status_code == 302
    left = Player.objects.exclude(display_name="").values_list("display_name", flat=True)
    assert sorted(left) == ["Bia", "Caio", "Davi", "Eva"]
    assert (works(ana), works(bia), gm.get(group).status_code) == (False, True, 404)


def test_an_admin_erases_a_group_whose_gm_is_gone(gm, group):
    [ana] = add(gm, group, "Ana")
    players.delete(Player.objects.get(id=actor_of(gm).player_id))
    client_as(Role.ADMIN, "Ada").post(f"{group}erase/", {"accounts_to_delete": 1})
    assert not Player.objects.filter(id=ana.player_id).exists()


def test_a_removed_member_keeps_their_account_unless_it_is_deleted_too(gm, group):
    ana, bia, caio = add(gm, group, "Ana", "Bia", "Caio")
    take_from(gm, make_group(gm, "Chess"), group, caio)
    gm.post(f"{group}remove/{ana.player_id}/")
    gm.post(f"{group}remove/{bia.player_id}/", {"delete": ""})
    assert gm.post(f"{group}remove/{caio.player_id}/", {"delete": ""}).status_code == 403
    assert (works(ana), works(bia), names_in(gm, group)) == (True, False, ["Caio"])


def test_a_program_keeps_a_group(database):
    gm, other = program("gil", Role.GM), program("rui", Role.GM)
    path = f"/groups/{gm('POST', '/groups', {'name': '6B'})['id']}"
    reply = gm.send("POST", f"{path}/members", {"names": ["Ana", "Bia"]})
    assert reply["Cache-Control"] == "no-store, no-transform"
    ana, bia = (card["player_id"] for card in reply.json()["cards"])
    assert gm("POST", f"{path}/members", {"names": ["Ana"]})["skipped"] == ["Ana"]
    assert len(gm("POST", f"{path}/cards")) == 2
    phone, tablet = Client(), Client()
    link = gm("POST", f"{path}/members/{ana}/card")["link"]
    phone.post("/accounts/card/", {"link": link.partition("#")[2]})
    code = tablet.get("/accounts/device/").context["code"]
    gm("POST", f"{path}/members/{bia}/devices", {"code": code})
    tablet.get("/accounts/device/")
    assert [actor_of(each).player_id for each in (phone, tablet)] == [UUID(ana), UUID(bia)]

    club = f"/groups/{gm('POST', '/groups', {'name': 'Chess'})['id']}"
    assert gm("POST", f"{club}/known-members", {"player_ids": [ana]})["member_count"] == 1
    assert gm("DELETE", f"{club}/members/{ana}")["members"] == []
    assert gm("PUT", f"{path}/name", {"name": "7B"})["name"] == "7B"
    assert gm("PUT", f"{path}/archived", {"is_archived": True})["accounts_to_delete"] == 2
    assert other("GET", "/groups") == []
    assert other.refusal("DELETE", f"{path}?accounts_to_delete=2") == (404, "no_such_group")
    assert program("eva").refusal("POST", "/groups", {"name": "x"}) == (403, "not_allowed")
    assert gm.refusal("DELETE", path) == (400, "bad_options")
    gm("DELETE", f"{path}?accounts_to_delete=2")
    assert [group.name for group in Group.objects.all()] == ["Chess"]
