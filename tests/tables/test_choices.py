"""Columns and sheets are taken where they are plain, and asked for where they are not."""

import io
import pickle
import zipfile

import pandas as pd
import pytest

import lkb
import sts
from lkb.io.tables.read import TableOptions
from sts.datasets.pair_files import open_pairs, preview_pairs
from tests.scoring.sts_command import EXAMPLES, run_sts, sts_json
from tests.support import FIXTURES, run_lkb
from tests.tables.test_read import workbook

FILES = FIXTURES / "files"
SCORE = ("score", "--model", "cosine+", "--pairs")
A, B, C = "Quero cancelar o pedido.", "Posso anular a compra?", "Loja do centro"


def read(path, **options):
    with open_pairs(path, TableOptions(**options)) as table:
        return table, [row.values for row in table]


def saved(tmp_path, content, name="t.csv"):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return tmp_path / name


@pytest.mark.parametrize(
    ("name", "reason", "choice"),
    [
        ("three-text-columns.xlsx", "columns", "Mensagem do cliente"),
        ("own-headers.xlsx", "columns", "Modelo de resposta"),
        ("two-sheets.xlsx", "sheet", "Exemplo"),
        ("one-text-column.csv", "missing-column", "frase2"),
    ],
)
def test_a_doubt_comes_with_its_choices(name, reason, choice):
    with pytest.raises(lkb.TableError) as raised:
        read(FILES / name)
    error = pickle.loads(pickle.dumps(raised.value))
    assert error.reason == reason and choice in error.choices


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (f"origem;texto do cliente;resposta\n{C};{A};{B}\n{C};{B};{A}\n", "columns"),
        (f"origem;resposta\nchat;{A}\nemail;{B}\nchat;{B}\n", "missing-column"),
        (f"frase1;intenção\n{A};cancelar pedido\n{B};anular compra\n", "missing-column"),
        (f"{A};2025-03-01 10:00\n{B};2025-03-02 11:30\n", "missing-column"),
        (f"{A};positivo\n{B};negativo\n", "missing-column"),
        ("<!DOCTYPE html>\n<p>Olá, mundo</p>", "not-a-table"),
        ("%PDF-1.7\n", "not-a-table"),
    ],
)
def test_other_things_never_stand_in_for_a_text(tmp_path, content, reason):
    with pytest.raises(lkb.TableError) as raised:
        read(saved(tmp_path, content))
    assert raised.value.reason == reason


def test_a_word_document_is_not_called_damaged(tmp_path):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("word/document.xml", "<document/>")
    with pytest.raises(lkb.TableError, match="is a document"):
        read(saved(tmp_path, content.getvalue(), "carta.docx"))


@pytest.mark.parametrize("header", ["frase1;loja;frase2", "origem;loja;destino"])
def test_plain_names_are_used_and_a_passed_over_text_is_named(tmp_path, header):
    table, rows = read(saved(tmp_path, f"{header}\n{A};{C};{B}\n"))
    assert rows == [(A, B)] and "and not 'loja'" in table.notes[0]
    assert not read(tmp_path / "t.csv", columns=header.split(";")[:2])[0].notes


def test_a_vague_name_keeps_its_role(tmp_path):
    assert read(saved(tmp_path, f"target;mensagem\n{B};{A}\n"), header=True)[1] == [(A, B)]


def test_headers_of_the_users_own_stay_headers():
    table, rows = read(FILES / "own-headers.xlsx", columns=("2", "3"))
    assert table.columns[0] == "Nome do cliente" and len(rows) == 5


def test_a_sheet_of_notes_is_passed_over_with_a_note():
    assert "read the sheet 'Pares março'" in read(FILES / "formatted.xlsx")[0].notes[0]


def test_notes_beside_a_table_are_no_rows(tmp_path):
    assert len(read(FILES / "note-beside-table.xlsx")[1]) == 4
    rows = [["a", "b"], *[[A, B]] * 300, [A, B, None, "rever"], [None, None, "fim"]]
    assert read(saved(tmp_path, workbook(Folha=rows), "t.xlsx"))[1] == [(A, B)] * 301


def test_a_preview_lists_what_must_be_chosen():
    sheets = preview_pairs(FILES / "two-sheets.xlsx", rows=2)
    assert (sheets.ask, sheets.sheets, sheets.sheet) == (["sheet"], ["Pares", "Exemplo"], "Pares")
    assert (sheets.chosen, len(sheets.rows)) == ({"a": 1, "b": 2}, 2)
    columns = preview_pairs(FILES / "three-text-columns.xlsx")
    assert (columns.ask, columns.chosen, columns.rows[0][:2]) == (["columns"], {}, ["1", "email"])
    assert not preview_pairs(FILES / "three-text-columns.xlsx", TableOptions(("3", "4"))).ask


def imported(db, path, **options):
    notes = []
    edits = lkb.open(db).import_glossary(path, table=TableOptions(**options), say=notes.append)
    return [f"{edit.a} {edit.relation} {edit.b}" for edit in edits], "\n".join(notes)


def test_numbered_columns_of_a_glossary_are_all_read(own_db, tmp_path):
    assert len(imported(own_db, FILES / "glossary-numbered.csv")[0]) == 4
    text = "Termo;Variante 1;Variante 2;Antónimo 1;Área\nligar;conectar;plugar;desligar;redes\n"
    found, notes = imported(own_db, saved(tmp_path, text))
    assert found == ["ligar synonym conectar", "ligar synonym plugar", "ligar antonym desligar"]
    assert "and not 'Área'" in notes


def test_placeholders_and_second_spellings_are_skipped_with_a_note(own_db, tmp_path):
    found, notes = imported(own_db, FILES / "glossary-placeholders.csv")
    assert found == ["wifi synonym rede sem fios"] and "line 4: 'mbway' has no" in notes
    found, notes = imported(own_db, saved(tmp_path, "termo;sinónimo\ncão;cao\npix;compra\n"))
    assert found == ["pix synonym compra"] and "the same word" in notes


def test_python_callers_are_warned_of_a_guessed_scale(tmp_path):
    with pytest.warns(lkb.InputWarning, match="read as 0 to 100"):
        sts.read_labelled(saved(tmp_path, f"a;b;nota\n{A};{B};80\n{B};{A};0\n"))


@pytest.mark.parametrize(("low", "high"), [(0, 1), (-1, 1), (0, 100), (0, 10)])
def test_predictions_on_another_scale_are_rescaled(tmp_path, low, high):
    gold = pd.read_csv(EXAMPLES)["similaridade"]
    (low + (gold - 1) / 4 * (high - low)).to_csv(tmp_path / "p.csv", index=False, header=["pred"])
    command = ("evaluate", EXAMPLES, "--predictions", tmp_path / "p.csv", "--bootstrap", 0)
    assert sts_json(*command, db="none")[0]["mse"] == pytest.approx(0)
    assert f"read as {low} to {high}" in run_sts(*command, db="none").stderr
    assert sts_json(*command, "--predictions-range", low, 2 * high, db="none")[0]["mse"] > 0.1


@pytest.mark.parametrize("bad", [",sol", "x" * 200_000 + ",sol", "sol,lua,mar"], ids=len)
@pytest.mark.parametrize(
    "command",
    [
        ("lkb", "import"),
        ("lkb", "distance", "--pairs"),
        ("lkb", "similarity", "--pairs"),
        ("sts", *SCORE),
        ("sts", "features", "--features", "negations"),
    ],
    ids=lambda command: command[1],
)
def test_keep_going_passes_over_a_bad_row(own_db, tmp_path, command, bad):
    path = saved(tmp_path, f"a,b\ncarro,automóvel\n{bad}\ncão,gato\n")
    run, arguments = {"lkb": run_lkb, "sts": run_sts}[command[0]], (*command[1:], path)
    stopped = run(*arguments, db=own_db)
    assert (
        stopped.exit_code == 1 and "line 3" in stopped.stderr and "--keep-going" in stopped.stderr
    )
    done = run(*arguments, "--keep-going", "--format", "csv", db=own_db)
    assert done.exit_code == 0 and "line 3" in done.stderr and "gato" in done.stdout


def test_keep_going_in_an_index_and_in_duplicates(tiny_db, tmp_path):
    path = saved(tmp_path, f"id,texto\n1,{A}\n2,{'muito ' * 30_000}\n3,{B}\n")
    assert "line 3" in run_sts("dedupe", path, db=tiny_db).stderr
    assert len(sts_json("dedupe", path, "--unique", "--keep-going", db=tiny_db)) == 3
    indexed = run_sts("index", path, "--out", tmp_path / "index", "--keep-going", db=tiny_db)
    assert "line 3" in indexed.stderr and "has 2 texts" in indexed.stderr


def test_many_skipped_rows_are_counted(tiny_db, tmp_path):
    done = run_sts(*SCORE, saved(tmp_path, "a,b\n" + ",sol\n" * 40), "--keep-going", db=tiny_db)
    assert len(done.stderr.splitlines()) == 11 and "40 rows skipped" in done.stderr
