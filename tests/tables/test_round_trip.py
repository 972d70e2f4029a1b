"""A scored file is the user's file with new columns, also when LibreOffice opens it."""

import shutil
import subprocess
from zipfile import ZipFile

import openpyxl
import pytest
from openpyxl.chart import BarChart, Reference
from openpyxl.styles import Font
from openpyxl.worksheet.table import Table

from tests.scoring.sts_command import run_sts
from tests.support import FIXTURES, require

FILES = FIXTURES / "files"
PAIR = ["O carro parou.", "O carro parou."]
PORTUGUESE_PROFILE = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Setup/L10N"><prop oor:name="ooSetupSystemLocale">
<value>pt-PT</value></prop></item></oor:items>"""


@pytest.fixture
def score(tiny_db, tmp_path):
    def score(path, *more, name=None):
        out = tmp_path / (name or f"scored{path.suffix}")
        done = run_sts(
            "score", "--model", "cosine+", "--pairs", path, "--out", out, *more, db=tiny_db
        )
        assert done.exit_code == 0, done.stderr
        return out

    return score


def parts(path):
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_a_workbook_keeps_every_cell_and_every_other_part(score):
    out = score(FILES / "formatted.xlsx")
    before, after = parts(FILES / "formatted.xlsx"), parts(out)
    assert [name for name in before if before[name] != after[name]] == ["xl/worksheets/sheet1.xml"]
    old, new = (openpyxl.load_workbook(path).active for path in (FILES / "formatted.xlsx", out))
    for cell in (cell for row in old for cell in row):
        kept = new[cell.coordinate]
        assert (kept.value, kept.number_format) == (cell.value, cell.number_format)
    assert [cell.value for cell in new[1]][old.max_column :] == ["score", "entailment"]
    assert new["L1"].font.b == old["K1"].font.b and new["H2"].hyperlink.target
    assert new.column_dimensions["B"].width == old.column_dimensions["B"].width


def busy_workbook(path):
    book = openpyxl.Workbook()
    sheet = book.active
    for row in (["Relatório"], [], [None, "frase1", "frase2", "score"], [None, *PAIR, 3]):
        sheet.append(row)
    sheet.append([None, None, "Só uma frase.", 2])
    sheet.append([])
    sheet.append([None, *PAIR, 1])
    sheet["E4"].font = sheet["H4"].font = Font(bold=True)
    sheet.add_table(Table(displayName="Pares", ref="B3:D7"))
    (chart := BarChart()).add_data(Reference(sheet, 4, 4, 4, 7))
    sheet.add_chart(chart, "J1")
    book.save(path)
    return path


def test_answers_land_on_their_rows_and_join_a_formatted_table(score, tmp_path):
    out = score(busy_workbook(tmp_path / "in.xlsx"), "--keep-going")
    sheet = openpyxl.load_workbook(out).active
    assert [cell.value for cell in sheet["E"]] == [None, None, "score", 5, None, None, 5]
    table = sheet.tables["Pares"]
    assert table.ref == "B3:F7" and table.column_names == [cell.value for cell in sheet[3][1:6]]
    assert sheet["D3"].value == "input_score" and "xl/charts/chart1.xml" in parts(out)


def test_new_columns_go_past_a_note_and_need_no_header(score, tmp_path):
    sheet = openpyxl.load_workbook(score(FILES / "note-beside-table.xlsx")).active
    assert sheet["D1"].value == "score" and any(cell.value for cell in sheet["C"])
    (book := openpyxl.Workbook()).active.append(PAIR)
    book.save(tmp_path / "bare.xlsx")
    assert next(openpyxl.load_workbook(score(tmp_path / "bare.xlsx")).active.values)[:3] == (
        *PAIR,
        5,
    )


@pytest.mark.parametrize(
    ("content", "start"),
    [
        (b"a;b\r\nsol;sol\r\n", b"a;b;score;entailment\r\nsol;sol;5,0;"),
        (b"a;b;n\nsol;sol;2.5\n", b"a;b;n;score;entailment\nsol;sol;2.5;5.0;"),
        (b'a,b,n\nsol,sol,"2,5"\n', b'a,b,n,score,entailment\nsol,sol,"2,5","5,0",'),
        (b"\xef\xbb\xbfa|b\nsol|sol\n", b"\xef\xbb\xbfa|b|score|entailment\nsol|sol|5.0|"),
        (
            "a,b\npão,pão\n".encode("cp1252"),
            "a,b,score,entailment\npão,pão,5.0".encode("utf-8-sig"),
        ),
    ],
)
def test_a_csv_keeps_its_dialect(score, tmp_path, content, start):
    (tmp_path / "in.csv").write_bytes(content)
    assert score(tmp_path / "in.csv").read_bytes().startswith(start)


def test_formulas_are_defused_unless_raw(score):
    assert ";'+351 912 345 670;'- urgente;" in score(FILES / "semicolons.csv").read_text()
    assert (
        ',"12,50",+351 912 345 670,- urgente,'
        in score(FILES / "semicolons.csv", "--raw").read_text()
    )


def test_libreoffice_in_portuguese_shows_the_same_cells_and_numeric_scores(score, tmp_path):
    require(shutil.which("soffice"), "LibreOffice")
    (settings := tmp_path / "profile" / "user").mkdir(parents=True)
    (settings / "registrymodifications.xcu").write_text(PORTUGUESE_PROFILE)

    def convert(*arguments):
        profile = f"-env:UserInstallation={settings.parent.as_uri()}"
        command = ["soffice", profile, "--headless", *arguments, "--outdir", tmp_path / "opened"]
        subprocess.run(command, check=True, capture_output=True, timeout=180)

    # Semicolons, double quotes and UTF-8, with cells as they are shown.
    as_shown = "csv:Text - txt - csv (StarCalc):59,34,76"
    convert("--convert-to", as_shown, FILES / "formatted.xlsx", score(FILES / "formatted.xlsx"))
    before, after = (
        (tmp_path / "opened" / name).read_text().splitlines()
        for name in ("formatted.csv", "scored.csv")
    )
    assert [line.rsplit(";", 2)[0] for line in after] == before
    assert after[1].startswith("00042;") and ";85%;12,50 €;" in after[1]

    (tmp_path / "in.csv").write_text(
        (FILES / "semicolons.csv").read_text() + "4;Sim.;Não.;1,5;=1+1;x\n"
    )
    convert("--infilter=CSV:59,34,76,1,,2070", "--convert-to", "xlsx", score(tmp_path / "in.csv"))
    header, *rows = openpyxl.load_workbook(tmp_path / "opened" / "scored.xlsx").active
    assert [cell.value for cell in header][::6] == ["ticket", "score"] and rows[0][3].value == 12.5
    assert {row[6].data_type for row in rows} == {"n"} and {row[4].data_type for row in rows} == {
        "s"
    }
