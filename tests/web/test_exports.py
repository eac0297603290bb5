import csv
import io
import json
from datetime import UTC, datetime
from decimal import Decimal

import pytest
from django.utils import translation

from fliperama.web.exports import DataTable, download

WHEN = datetime(2026, 3, 1, 20, 30, tzinfo=UTC)
COLUMNS = {"name": "Name", "share": "Share", "change": "Change", "at": "When", "gap": "Gap"}
TABLE = DataTable(
    "players", "Players", COLUMNS, [['Zé; "o", rei', Decimal("98.5"), -7, WHEN, None]]
)


def cells(response, delimiter=","):
    return list(csv.reader(io.StringIO(response.content.decode("utf-8-sig")), delimiter=delimiter))


@pytest.mark.parametrize(
    ("language", "delimiter", "share"), [("en", ",", "98.5"), ("pt-br", ";", "98,5")]
)
def test_a_csv_is_written_as_the_readers_spreadsheet_expects(language, delimiter, share):
    with translation.override(language):
        response = download("x", "csv", [TABLE])
    assert response.content.startswith(b"\xef\xbb\xbf")
    assert cells(response, delimiter)[1] == ['Zé; "o", rei', share, "-7", "2026-03-01 20:30:00", ""]


@pytest.mark.parametrize("name", ["=1+1", "+55", "-ana", "@bia", " =1", "\t=1"])
def test_a_name_that_looks_like_a_formula_stays_text_wherever_it_is(name):
    table = DataTable("s", name, {"name": name}, [[name]])
    assert {cell for row in cells(download("x", "csv", [table] * 2)) for cell in row} == {
        f"'{name}"
    }


def test_json_has_keys_and_numbers_that_no_language_changes():
    with translation.override("pt-br"):
        (row,) = json.loads(download("x", "json", [TABLE]).content)["players"]
    assert (row["share"], row["at"], row["gap"]) == (98.5, "2026-03-01T20:30:00Z", None)
