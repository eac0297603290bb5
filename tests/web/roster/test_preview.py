from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from fliperama.contracts.accounts import Role
from tests.services.accounts.people import client_as
from tests.web.roster.browsing import add_list, fields_of, send, ticked
from tests.web.tournaments.driver import create, info

TABLE = "When,Name,Nickname,Town\n9:00,Ana Lima,Aninha,Recife\n9:01,Bruno Reis,,Natal\n"


@pytest.fixture
def gm(database):
    return client_as(Role.GM, "Gil")


@pytest.fixture
def path(gm):
    return create(gm, entry="party", size=256) + "entrants/"


def nicknames(path):
    return [entrant.nickname for entrant in info(path).entrants]


def test_nobody_is_added_until_the_gm_has_corrected_and_confirmed_the_names(gm, path):
    page = gm.post(path, {"names": "Name\nAna\nBia\n<b>Caio"})
    assert (ticked(page), nicknames(path)) == (["Ana", "Bia", "<b>Caio"], [])
    assert "<b>Caio" not in page.text
    assert ">Name\nAna\nBia" in send(gm, page, back="").text
    send(gm, page, row_name=["Name", " Ana  Lima", "Bia", "Caio"], row_ticked=[1, 3], confirm="add")
    assert nicknames(path) == ["Ana Lima", "Caio"]


def test_other_columns_are_shown_before_they_are_used_and_a_blank_keeps_the_name(gm, path):
    page = send(gm, gm.post(path, {"names": TABLE}), column=[2], confirm="add")
    assert (ticked(page), nicknames(path)) == (["Aninha", "Bruno Reis"], [])
    send(gm, send(gm, page, column=[1, 3]), confirm="add")
    assert nicknames(path) == ["Ana Lima Recife", "Bruno Reis Natal"]


def test_another_sheet_can_be_chosen_and_typed_names_follow_the_file(gm, path):
    with (Path(__file__).parent / "lists" / "cover-sheet.xlsx").open("rb") as book:
        page = gm.post(path, {"file": book, "names": "Zé"})
    assert ticked(send(gm, page)) == ["Ana Lima", "Bruno Reis", "Zé"]
    assert "Games night" in fields_of(send(gm, page, sheet=0))["row_name"]


def test_an_error_keeps_what_was_typed_and_ticked(gm, path):
    page = gm.post(path, {"names": "Ana", "file": SimpleUploadedFile("a.png", b"\x89PNG\0\1\2")})
    assert (page.status_code, ">Ana</textarea>" in page.text) == (400, True)
    page = gm.post(path, {"names": "Ana\nBia\nCaio"})
    page = send(gm, page, row_name=["Aninha", "Bia", "C" * 61], row_ticked=[0, 2], confirm="add")
    assert (ticked(page), nicknames(path)) == (["Aninha", "C" * 61], [])
    assert 'id="roster-error-3">A name needs 1 to 60' in page.text
    assert "Tick from 1 to 256" in send(gm, page, row_ticked=[], confirm="add").text


def test_damaged_hidden_fields_lose_no_names(gm, path):
    page = gm.post(path, {"names": "Ana\nBia"})
    for source in ("{", '{"sheets":{}}', '{"sheets":{"":[]}}', '{"sheets":{"":[["a"],[]]}}'):
        assert ticked(send(gm, page, source=source)) == ["Ana", "Bia"]
    assert ticked(send(gm, page, sheet="9", column=["-1", "x"])) == ["Ana", "Bia"]


def test_256_names_fit_and_more_are_refused(gm, path):
    for count in (257, 451):
        page = add_list(gm, path, names="\n".join(f"Kid {n}" for n in range(count)))
        assert nicknames(path) == []
    assert "more than 256 names" in gm.post(path, {"names": "Ana\n" * 451}).text
    page = add_list(gm, path, names="\n".join(f"Kid {n}" for n in range(256)))
    assert (page.status_code, len(nicknames(path))) == (302, 256)


def test_namesakes_are_told_apart_and_a_second_click_adds_nobody(gm, path):
    longest = "Maria " * 9 + "Santos"
    page = gm.post(path, {"names": f"Ana\nana\n{longest}\n{longest}"})
    send(gm, page, confirm="add")
    assert "Already in the tournament" in send(gm, page, confirm="add").text
    assert nicknames(path) == ["Ana", "ana [2]", longest, f"{longest} [2]"]
