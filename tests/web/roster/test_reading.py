import io
import zipfile

import pytest

from fliperama.web.roster import sheets
from fliperama.web.roster.guess import proposed_names
from fliperama.web.roster.sheets import UnreadableList

NAMES = ["João", "José D'Ávila", "Bia"]
LINES = "\n".join(NAMES)
OFFICE = "http://schemas.openxmlformats.org"
OASIS = "urn:oasis:names:tc:opendocument:xmlns"


def names_in_file(data):
    return proposed_names(list(sheets.read_file(data).values()))


def names_in_text(text):
    return proposed_names([sheets.read_text(text)])


def table(row, top="", end="\r\n"):
    return top + "".join(row.format(name=name, n=n) + end for n, name in enumerate(NAMES, 1))


def zipped(parts):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return packed.getvalue()


def xlsx(values, padding=""):
    def cell(place, value):
        if isinstance(value, int):
            return f'<c r="{place}"><v>{value}</v></c>'
        return f'<c r="{place}" t="inlineStr"><is><t>{value}</t></is></c>'

    rows = "".join(f"<row>{cell(*pair)}</row>" for pair in values.items())
    links = f'<Relationships xmlns="{OFFICE}/package/2006/relationships">%s</Relationships>'
    kinds = f"{OFFICE}/officeDocument/2006/relationships"
    book = f'<Relationship Id="b" Type="{kinds}/officeDocument" Target="xl/workbook.xml"/>'
    sheet = f'<Relationship Id="s" Type="{kinds}/worksheet" Target="worksheets/sheet1.xml"/>'
    return zipped(
        {
            "_rels/.rels": links % book,
            "xl/_rels/workbook.xml.rels": links % sheet,
            "xl/workbook.xml": f'<workbook xmlns:r="{kinds}"><sheets>'
            '<sheet name="List" sheetId="1" r:id="s"/></sheets></workbook>',
            "xl/worksheets/sheet1.xml": f"<worksheet>{padding}<sheetData>{rows}</sheetData>"
            "</worksheet>",
        }
    )


def ods(names, repeats=1):
    rows = "".join(
        f'<table:table-row table:number-rows-repeated="{repeats}">'
        f'<table:table-cell office:value-type="string" table:number-columns-repeated="{repeats}">'
        f"<text:p>{name}</text:p></table:table-cell></table:table-row>"
        for name in names
    )
    spaces = " ".join(f'xmlns:{part}="{OASIS}:{part}:1.0"' for part in ("office", "table", "text"))
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="List">{rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        }
    )


SAVED = {
    **{
        encoding: LINES.encode(encoding)
        for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252", "cp850")
    },
    "padded": f"{LINES}\n\0\0".encode("cp1252"),
    "ended by Ctrl-Z": f"{LINES}\r\n\x1a".encode("cp850"),
    "little-endian with no mark": LINES.encode("utf-16-le"),
    "Macintosh": table("{name}", end="\r").encode("mac_roman"),
    "Unicode text": table("{n}\t{name}", "#\tName\r\n").encode("utf-16"),
    "semicolons": table("{name};1,5;a, b, c", "NOME;Nota;Obs\r\n").encode("cp1252"),
    "quotes": table('"{name}","one, ""two""\nthree"', '"Player name","Note"\n').encode(),
    "separator line": table("{n}|{name}", "sep=|\r\n").encode("utf-8-sig"),
    "headings": table("{n},{name}", "Friday night\nEntrants\n\nNo.,Name\n").encode(),
    "blank rows": table(";;\n; {name}\xa0;", ";Jogadores;\n").encode(),
    "no titles": table("{n},p{n}@example.org,yes,{name}").encode(),
    "a team beside a name": table("Team {n},{name}").encode(),
    "a handle beside a name": table("Person {n},{name}", "Nome completo,Apelido\n").encode(),
    "a total": (table("{name},10", "Name,Fee\n") + "Total,30").encode(),
    "xlsx": xlsx({"B2": "Nome", **{f"B{n}": name for n, name in enumerate(NAMES, 3)}}),
    "ods": ods(["Name", *NAMES]),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_list_gives_the_same_names_however_it_was_saved(way):
    assert names_in_file(SAVED[way]) == NAMES


@pytest.mark.parametrize(
    "text",
    [
        LINES,
        ", ".join(NAMES),
        "; ".join(NAMES),
        table("{name}\tRecife"),
        table("{name},Recife", "name,city\n"),
    ],
)
def test_typed_or_pasted_names_are_the_same_names(text):
    assert names_in_text(text) == NAMES


@pytest.mark.parametrize(
    "data", [b"\r\n;;\r\n", b"Name,City\n", b"E-mail,Fee\na@example.org,1\nb@example.org,2"]
)
def test_nothing_is_proposed_where_there_are_no_names(data):
    assert names_in_file(data) == []


@pytest.mark.parametrize("names", [["Ana", "Player", "Nick"], ["Player 1", "Silva, Ana", "Total"]])
def test_a_name_is_not_mistaken_for_a_title_or_a_table(names):
    assert names_in_file("\n".join(names).encode()) == names


def test_what_a_spreadsheet_takes_for_a_number_or_a_formula_stays_a_name():
    assert names_in_file(xlsx({"A1": 1984, "A2": "Bia"})) == ["1984", "Bia"]
    assert names_in_file(b"'=Ana=\n'Bia\n=\"007\"") == ["=Ana=", "'Bia", "007"]


REFUSED = {
    "too large": (b"a" * (sheets.MAX_FILE_BYTES + 1), sheets.TOO_LARGE),
    "a picture": (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", sheets.NOT_A_LIST),
    "an open quote": (b'Ana\n"Bia\nCaio\n', sheets.OPEN_QUOTE),
    "cut short": (SAVED["xlsx"][:200], sheets.BAD_WORKBOOK),
    "large when unpacked": (xlsx({"A1": "Ana"}, " " * 21 * 2**20), sheets.BAD_WORKBOOK),
    "far corners": (xlsx({"A1": "Ana", "XFD1048576": "Bia"}), sheets.BAD_WORKBOOK),
    "endless repeats": (ods(["Ana"], repeats=16_000), sheets.BAD_WORKBOOK),
}


@pytest.mark.parametrize("what", REFUSED)
def test_what_is_no_list_is_refused_with_the_reason(what):
    data, reason = REFUSED[what]
    with pytest.raises(UnreadableList) as refusal:
        names_in_file(data)
    assert str(refusal.value) == reason
