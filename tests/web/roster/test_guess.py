import json
from itertools import product
from pathlib import Path

import pytest
from click.testing import CliRunner

from fliperama.cli.roster import roster
from fliperama.web.roster.guess import proposed_names
from fliperama.web.roster.sheets import read_text

LISTS = Path(__file__).parent / "lists"
ACCEPTED = json.loads((LISTS / "expected.json").read_bytes())
PEOPLE = [("Ana", "Lima"), ("Bruno", "Reis"), ("Maria Eduarda", "dos Santos"), ("Ana", "Dias")]
FIRSTS = [
    "Ana",
    "Bia",
    "Caio",
    "Davi",
    "Edu",
    "Flor",
    "Gil",
    "Hugo",
    "Iara",
    "Joel",
    "Kim",
    "Lia",
    "Mel",
    "Noah",
    "Otto",
    "Pia",
]
CROWD = [(first, f"{last}son") for first, last in product(FIRSTS, FIRSTS)]

# Each is what comes above the rows, a row, and what comes below.
SHAPES = {
    "Classroom": (
        "Last Name,First Name,Email Address,Essay\nDate,,,1-Mar-26\nPoints,,,100\n",
        "{last},{first},p{n}@example.org,9{n}",
        "",
    ),
    "Forms with a question first": (
        "Carimbo de data/hora,Vai jogar?,Como você se chama?\n",
        "01/03/2026 09:15:02,Sim,{name}",
        "",
    ),
    "Canvas": (
        "Student,ID,SIS User ID,Section,Quiz (1),Quiz (2)\n  Points Possible,,,,10.00,10.00\n",
        "{name},1{n},s{n},Year 7 Maths,9.00,",
        "",
    ),
    "Moodle": (
        'Nome,Sobrenome,"Número de identificação",Instituição,"Endereço de email"\n',
        "{first},{last},,Escola Santos Dumont,p{n}@example.org",
        "",
    ),
    "Teams": (
        "1. Summary\nMeeting title\tGames Night\nAttended participants\t4\n"
        "Start time\t3/01/26, 9:00:00 AM\n\n2. Participants\nName\tFirst Join\tDuration\tRole\n",
        "{name}\t3/01/26, 9:01:00 AM\t45m 3s\tAttendee",
        "\n3. In-Meeting Activities\nName\tJoin Time\nAna Lima\t3/01/26, 9:01:00 AM\n",
    ),
    "a school's register": (
        "ESCOLA ESTADUAL SANTOS DUMONT;;;\nTurma:;7º B;Turno:;Manhã\nProfessor:;Rita Souza;;\n"
        ";;;\nNº;RA;Estudante;Situação\n",
        "{n};000123{n}-X;{name};Ativo",
        ";;;\nTotal de alunos: 4;;;\nEmitido em 01/03/2026;;;\n",
    ),
    "a parent beside the pupil": (
        "Matrícula;Discente;Responsável;Telefone\n",
        "2026{n};{name};Rita {last} {first};(81) 99999-000{n}",
        "",
    ),
    "German": ("Nr.;Vorname;Nachname;Klasse\n", "{n};{first};{last};7b", ""),
    "a teacher in every row": ("", "Rita Souza,{name},7B", ""),
    "two columns with no titles": ("", "{first}\t{last}", ""),
    "roles that look like titles": ("", "{name},Student", ""),
    "a name and a class": ("", "{name}, 7B", ""),
    "one titled column": ("Nome completo\n", "{name}", ""),
    "an unknown title": ("Quem vai jogar\n", "{name}", ""),
    "a heading with a colon": ("Confirmados:\n", "{name}", ""),
    "a class as the heading": ("Turma 7B\n\n", "{name}", ""),
    "a list in a chat": ("*Torneio De Sexta* 🎮\n\n", "{n} - {name}", "998 -\n999 -\n"),
    "brackets": ("", "{n}) {name}", ""),
    "bullets": ("", "• {name}", ""),
    "ticks": ("", "✅ {name}", ""),
    "a chat's messages": ("", "[01/03/2026, 09:15:02] {name}: eu vou, sim", ""),
    "an exported chat": ("", "3/1/26, 9:15 AM - {name}: me too", ""),
    "recipients": ("", "{name} <p{n}@example.org>", ""),
    "a table with bars": ("| No. | Pupil |\n", "| {n} | {name} |", ""),
}


def names_in(text):
    return proposed_names([read_text(text)])


@pytest.mark.parametrize("shape", SHAPES)
def test_the_names_are_found_in_a_list_of_any_length(shape):
    top, row, bottom = SHAPES[shape]
    for people in (PEOPLE[:2], PEOPLE[:3], PEOPLE, CROWD):
        names = [f"{first} {last}" for first, last in people]
        rows = (
            row.format(n=n, first=first, last=last, name=f"{first} {last}") + "\n"
            for n, (first, last) in enumerate(people, 1)
        )
        assert names_in(top + "".join(rows) + bottom) == names


@pytest.mark.parametrize(
    "names",
    [
        ["Ana"],
        ["Lima, Ana"],
        ["Ana", "Ana", "Bia"],
        ["007", "1984", "42"],
        ["🔥🔥", "Ana Lima", "Bruno Reis", "xX_dark_Xx"],
        ["50 Cent", "Ana", "Bia"],
        ["Player 1", "Player 2", "Player 3"],
        ["Ana", "Bruno Reis", "Carla Dias", "Davi de souza"],
        ["Ana Lima", "Bruno Reis", "Jogador 10"],
        ["ana lima", "bruno reis", "carla"],
        ["王伟", "Иван Петров", "محمد علي"],
        ["dos Santos, Maria Eduarda", "King, Martin, Jr.", "Lima, Ana"],
    ],
)
def test_a_plain_list_is_taken_as_it_is(names):
    assert names_in("\n".join(names)) == names


def test_a_blank_nickname_or_an_odd_name_drops_nobody_from_a_table():
    nicknamed = "Nickname;Name\nZé Bala;José\n;Bia\nRei Leo;Leo\nDona Flor;Flor"
    assert names_in(nicknamed) == ["Zé Bala", "Bia", "Rei Leo", "Dona Flor"]
    assert names_in("N;Nome\n1;Ana de souza\n2;007\n3;Bia\n```") == ["Ana de souza", "007", "Bia"]


@pytest.mark.parametrize("file", ACCEPTED)
def test_the_command_prints_the_names_in_a_saved_list(file):
    printed = CliRunner().invoke(roster, [str(LISTS / file), "--json"]).output
    assert json.loads(printed)["names"] in ACCEPTED[file]


def test_the_command_prints_a_name_to_a_line_or_says_why_it_cannot(tmp_path):
    printed = CliRunner().invoke(roster, [str(LISTS / "forms-timestamp.csv")]).output
    assert printed == "Ana Lima\nBruno Reis\n"
    for data, reason in [(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a list"), (b"", "No names")]:
        (tmp_path / "list").write_bytes(data)
        run = CliRunner().invoke(roster, [str(tmp_path / "list")])
        assert (run.exit_code, run.stdout, reason in run.stderr) == (1, "", True)
