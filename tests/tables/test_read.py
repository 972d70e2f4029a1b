import bz2
import datetime
import gzip
import io
import json
import lzma
import zipfile

import openpyxl
import pandas as pd
import pytest

from lkb.errors import InputError
from lkb.io.tables import json_rows, source, xlsx
from lkb.io.tables.read import Role, TableOptions, read_table
from lkb.io.tables.roles import is_number, numbered, parse_number

PAIRS = (
    Role("a", numbered("frase", 1), sentences=True),
    Role("b", numbered("frase", 2), sentences=True),
    Role("score", "nota", required=False, accepts=is_number),
)
GLOSSARY = (
    Role("word", "palavra"),
    Role("relation", required=False, accepts={"synonym", "antonym"}.__contains__),
    Role("other", "termo"),
)
CORPUS = (Role("text", "pergunta", sentences=True),)

ROWS = [
    ("O cão ladra à noite, sem parar.", "Um cão não se cala.", 3.5),
    ("Ela disse “olá” ao avô; ele sorriu.", 'Ele pagou 5 € pelo "pão".', 1.25),
    ("A ação subiu muito ontem.", "As ações sobem em São Paulo.", 4.0),
]
FRAME = pd.DataFrame(ROWS, columns=["frase1", "frase2", "nota"])
CSV = FRAME.to_csv(index=False, lineterminator="\n")
BODY = CSV.partition("\n")[2]
SEMICOLONS = FRAME.to_csv(index=False, sep=";", decimal=",", lineterminator="\r\n")
RECORDS = FRAME.to_dict("records")


SHARING_ROW = '<row><c t="s"><v>1</v></c><c t="s"><v>0</v></c></row></sheetData>'
SHARED_TEXTS = (
    '<sst xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><si><t>pé</t></si>'
    "<si><r><t>um </t></r><r><rPr><b/></rPr><t>cão</t></r><rPh><t>x</t></rPh></si></sst>"
)


def workbook(**sheets):
    book = openpyxl.Workbook(write_only=True)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(content, roles=PAIRS, name="table.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        with read_table(path, roles, TableOptions(**options)) as table:
            return table, list(table)

    return read


def values(result):
    return [row.values for row in result[1]]


SAVED_FORMS = {
    "clean.csv": CSV,
    "excel-pt.csv": SEMICOLONS.encode("cp1252"),
    "bom.csv": CSV.encode("utf-8-sig"),
    "unicode.txt": FRAME.to_csv(index=False, sep="\t").encode("utf-16"),
    "utf-16-no-bom.csv": CSV.encode("utf-16-le"),
    "old-mac.csv": CSV.replace("\n", "\r"),
    "hint.csv": "sep=;\n" + SEMICOLONS,
    "pipes.txt": FRAME.to_csv(index=False, sep="|"),
    "title.csv": "Relatório, março de 2025\n\n" + CSV,
    "padded-title.csv": "Relatório;;\r\n;;\r\n" + SEMICOLONS,
    "title-no-header.csv": "Relatório\n" + BODY,
    "no-header.csv": BODY,
    "no-header-semicolons.csv": SEMICOLONS.partition("\n")[2],
    "no-header-ids.csv": FRAME.to_csv(header=False),
    "other-names.csv": "cliente,agente,valor\n" + BODY,
    "shouting.csv": " FRASE 1 ,Frase_B,NOTA\n" + BODY,
    "reordered.csv": FRAME.iloc[:, ::-1].to_csv(),
    "pandas-numbers.csv": pd.DataFrame(ROWS).to_csv(),
    "blank-rows.csv": CSV.replace("\n", "\n\n,,\n"),
    "margins.csv": "".join(f",{line},,\n" for line in CSV.splitlines()),
    "joined.csv": b"".join(
        part.to_csv(index=False).encode("utf-8-sig") for part in (FRAME[:1], FRAME[1:])
    ),
    "packed.csv.gz": gzip.compress(CSV.encode()),
    "packed.csv.bz2": bz2.compress(CSV.encode()),
    "packed.csv.xz": lzma.compress(CSV.encode()),
    "lines.jsonl": "\n".join(map(json.dumps, RECORDS)),
    "lists.jsonl": "\n".join(map(json.dumps, ROWS)),
    "array.json": json.dumps(RECORDS, indent=2),
    "lists.json": json.dumps(ROWS),
    "wrapped.json": json.dumps({"versão": 1, "pares": RECORDS}),
    "by-column.json": FRAME.to_json(),
    "no-ending": json.dumps(RECORDS),
    "book.xlsx": workbook(
        Notas=[["Leia-me"]],
        Pares=[["Título"], [], [None, *FRAME.columns], *([None, *row] for row in ROWS)],
    ),
    "table.parquet": FRAME.to_parquet(),
    "table.parquet.gz": gzip.compress(FRAME.to_parquet()),
}


@pytest.mark.parametrize("name", SAVED_FORMS)
def test_each_saved_form_gives_the_clean_rows(read, name):
    found = values(read(SAVED_FORMS[name], name=name))
    assert [(a, b, parse_number(score)) for a, b, score in found] == ROWS


@pytest.mark.parametrize("name", ["excel-pt.csv", "packed.csv.gz", "lines.jsonl", "book.xlsx"])
def test_standard_input(monkeypatch, name):
    content = SAVED_FORMS[name]
    content = content.encode() if isinstance(content, str) else content
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(content)))
    with read_table("-", PAIRS) as table:
        assert [row.values[0] for row in table] == [row[0] for row in ROWS]


def test_cells_stay_text_and_lines_are_counted_through_quoted_breaks(read):
    table, rows = read('id,a,b\r\n007,NA,null\r\n\r\n1e3,"um\r\ndois",TRUE\r\n3,x,y\r\n')
    assert table.columns == ["id", "a", "b"]
    assert [(row.line, row.cells) for row in rows] == [
        (2, ["007", "NA", "null"]),
        (4, ["1e3", "um\ndois", "TRUE"]),
        (6, ["3", "x", "y"]),
    ]


def test_tsv_written_without_quoting_keeps_its_quotes_and_rows(read):
    rows = [('"Olá", disse ele', "um"), ('"Sem fecho', "dois"), ("três", 'mede 5"')]
    content = "a\tb\n" + "".join(f"{a}\t{b}\n" for a, b in rows)
    assert values(read(content, PAIRS[:2], "t.tsv")) == rows


def test_a_skipped_title_and_an_old_encoding_are_noted(read):
    table, _ = read(("Relatório\n" + CSV).encode("cp1252"))
    assert "is not UTF-8" in table.notes[0]
    assert "line 1: skipped as a title" in table.notes[1]


@pytest.mark.parametrize("encoding", ["cp1252", "cp850", "mac-roman"])
def test_each_of_excels_encodings_is_read_with_a_note(read, encoding):
    table, rows = read("a,b\nsol,lua\npé,mão\n".encode(encoding), GLOSSARY, header=True)
    assert rows[-1].values == ("pé", "", "mão") and "is not UTF-8" in table.notes[0]


@pytest.mark.parametrize("encoding", ["latim", "hex", "punycode", "utf-7", "a\0"])
def test_an_encoding_that_is_not_for_text_files_is_refused(read, encoding):
    with pytest.raises(InputError, match="unknown encoding"):
        read(CSV, encoding=encoding)


def test_real_windows_text_is_not_taken_for_garbled(read):
    rows = [("“IRMÃ” do n.º 1", "AMANHÃ… ÂNGULO"), ("“nº 2” está…”", "NÃO a 5 € nem 3ª")]
    content = "a;b\n" + "".join(f"{a};{b}\n" for a, b in rows)
    assert values(read(content.encode("cp1252"), PAIRS[:2])) == rows


def sharing_workbook():
    """A workbook whose texts are in a part of their own, as spreadsheets save it."""
    link = '<Relationship Id="t" Type="x/sharedStrings" Target="/texts.xml"/></Relationships>'
    book = edited_workbook("sheet1", "</sheetData>", SHARING_ROW)
    content = io.BytesIO(edited_workbook("workbook.xml.rels", "</Relationships>", link, book))
    with zipfile.ZipFile(content, "a") as archive:
        archive.writestr("texts.xml", SHARED_TEXTS)
    return content.getvalue()


def edited_workbook(part, old, new, book=None):
    with (
        zipfile.ZipFile(io.BytesIO(book or workbook(Folha=[["a", "b"]]))) as original,
        zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as edited,
    ):
        for name in original.namelist():
            text = original.read(name).decode()
            assert part not in name or old in text
            edited.writestr(name, text.replace(old, new) if part in name else text)
    return content.getvalue()


def test_xlsx_cells_are_read_as_they_are_shown(read):
    day, span = datetime.datetime(2025, 3, 1), datetime.timedelta(hours=30)
    rows = [list("abcdefg"), ["um_x000D_\ndois", "007", day, span, "=1+1", None, True]]
    _, [row] = read(workbook(Folha=rows), name="t.xlsx")
    assert row.cells == ["um\ndois", "007", day, span, "=1+1", None, True]


def test_a_long_sheet_is_read_across_buffers(read, monkeypatch):
    monkeypatch.setattr(xlsx, "_BLOCK_BYTES", 7)
    assert values(read(SAVED_FORMS["book.xlsx"]))[-1] == (*ROWS[-1][:2], "4")


def test_xlsx_texts_may_be_shared_and_in_several_fonts(read):
    assert values(read(sharing_workbook()))[-1] == ("um cão", "pé", "")


def test_half_an_emoji_in_json_is_replaced(read):
    content = r'{"a": "ol\u00e1 \ud83d", "b": "\ud83d\ude00"}'
    assert values(read(content)) == [("olá \ufffd", "😀", "")]


def test_a_column_of_numbers_is_not_a_sentence_whatever_its_name(read):
    assert values(read("a,outra,b\n" + BODY)) == values(read(CSV))


def test_a_mistyped_first_score_does_not_make_a_header(read):
    assert len(values(read(BODY.replace("3.5", "três")))) == len(ROWS)


@pytest.mark.parametrize(
    ("content", "relation"),
    [
        ("carro,synonym,automóvel\nnota,synonym,termo\n", "synonym"),
        ("x,y,z\ncarro,synonym,automóvel\nnota,synonym,termo\n", "synonym"),
        ("Termo;Palavra\nautomóvel;carro\ntermo;nota\n", ""),
        ("carro automóvel\nnota termo\n", ""),
    ],
)
def test_glossaries_of_two_or_three_columns(read, content, relation):
    expected = [("carro", relation, "automóvel"), ("nota", relation, "termo")]
    assert values(read(content, GLOSSARY)) == expected


def test_words_that_spell_a_header_further_down_are_data(read):
    assert len(values(read("cão,gato\npalavra,termo\nsol,lua\n", GLOSSARY))) == 3
    assert len(values(read("cão\npergunta\nsol\n", CORPUS, "list.txt"))) == 3


@pytest.mark.parametrize("header", ["Palavra;Equivalente", "palavra;palavra 2", "Coluna1;Coluna2"])
def test_a_header_of_words_is_not_a_pair_of_words(read, header):
    assert len(values(read(f"{header}\necrã;tela\ncomboio;trem\n", GLOSSARY))) == 2


def test_a_first_row_that_may_be_either_is_not_guessed(read):
    with pytest.raises(InputError, match="line 1: cannot tell whether 'Portugal, Brasil'"):
        read("Portugal;Brasil\necrã;tela\ncomboio;trem\n", GLOSSARY)
    with pytest.raises(InputError, match="row 1: cannot tell whether 'Dúvidas'"):
        read(workbook(Folha=[["Dúvidas"], *([row[0]] for row in ROWS)]), CORPUS)


@pytest.mark.parametrize(
    ("top", "count"), [("Lista de março\n\n", 3), ("Olá\n", 4), ("Sim?\n\n", 4)]
)
def test_a_list_may_have_a_title_that_is_set_apart(read, top, count):
    assert len(values(read(top + "\n".join(row[0] for row in ROWS), CORPUS, "t.txt"))) == count


@pytest.mark.parametrize("name", ["faq.txt", "faq.csv"])
@pytest.mark.parametrize("header", ["", "Pergunta\n"])
def test_a_list_keeps_its_commas_and_quotes(read, name, header):
    lines = ["Olá, como abro conta?", '"Sim", disse ela', "Bom dia, qual é o preço?"]
    assert values(read(header + "\n".join(lines), CORPUS, name)) == [(line,) for line in lines]


def test_columns_by_name_or_position(read):
    content = "x,y,z\num dois,três quatro,cinco seis\n"
    assert values(read(content, columns=("Z", "1"))) == [("cinco seis", "um dois", "")]


def test_a_key_first_seen_late_is_kept(read, monkeypatch):
    monkeypatch.setattr(json_rows, "SAMPLE_RECORDS", 2)
    records = [*RECORDS, RECORDS[0] | {"extra": [1]}]
    table, rows = read("\n".join(map(json.dumps, records)), name="t.jsonl")
    assert (table.columns[-1], rows[0].cells[-1], rows[-1].cells[-1]) == ("extra", None, [1])


@pytest.mark.parametrize("indent", [None, 1])
def test_a_long_json_array_is_read_across_buffers(read, monkeypatch, indent):
    monkeypatch.setattr(source, "MAX_LINE", 1009)
    assert len(values(read(json.dumps(RECORDS * 900, indent=indent), name="t.json"))) == 2700


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        (CSV + "um, dois,três,4\n", "t.csv", "line 5: more cells"),
        (CSV + '"aberta,b,3\n', "t.csv", "line 5: a quote is not closed"),
        ("Olá,Oi\nO cão ladra muito,O gato mia muito\n", "t.csv", "--header or --no-header"),
        ("Um cão.,Um gato.,Um rato.\n", "t.csv", "name them with --columns"),
        ("id,frase2\n1,Um cão.\n2,Um gato.\n", "t.csv", "text column is missing"),
        ("a,a,b\nx,y,z\n", "t.csv", "two columns named 'a'"),
        ("Só uma frase.\nE outra.\n", "t.txt", "it has 1 column"),
        ('{"a": "x", "b": "y"}\n{"a": oops}\n', "t.jsonl", "line 2: bad JSON"),
        ('[{"a": "x", "b": "y"},', "t.json", "cut off"),
        ('{"a": ["x"], "b": "y"}\n' * 2, "t.jsonl", "line 1: expected text"),
        ("[" * 100_000, "t.json", "too deep"),
        (gzip.compress(CSV.encode())[:-20], "t.csv.gz", "cut off or not gzip"),
        (SAVED_FORMS["book.xlsx"][:900], "t.xlsx", "damaged"),
        (SAVED_FORMS["table.parquet"][:-9], "t.parquet", "damaged"),
        (workbook(Um=ROWS, Dois=ROWS), "t.xlsx", "choose one with --sheet"),
        (b"\xd0\xcf\x11\xe0" + bytes(99), "t.xls", "as xlsx"),
        (b"PK\3\4" + bytes(26) + b"mimetypeapplication/vnd.oasis.opendocument", "t.ods", "as xlsx"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "t.png", "is not text"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 32 else "",
)
def test_faults_and_ambiguities_are_named(read, content, name, message):
    with pytest.raises(InputError, match=message):
        read(content, name=name)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_the_first_accent_may_come_past_the_head(read, monkeypatch, encoding):
    monkeypatch.setattr(source, "HEAD_BYTES", 64)
    table, rows = read(("a,b\n" + "um,dois\n" * 5000 + "não,sim\nsó,avô\n").encode(encoding))
    assert [row.cells for row in rows[-2:]] == [["não", "sim"], ["só", "avô"]]
    assert any("Windows-1252" in note for note in table.notes) == (encoding == "cp1252")


def test_an_encoding_that_changes_past_the_head_is_reported_at_its_line(read, monkeypatch):
    monkeypatch.setattr(source, "HEAD_BYTES", 64)
    with pytest.raises(InputError, match=r"line 5002: .*--encoding"):
        read("a,b\npé,mão\n".encode() + b"um,dois\n" * 4999 + "não,sim\n".encode("cp1252"))
