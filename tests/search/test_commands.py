from concurrent.futures import ThreadPoolExecutor

import pytest

import sts
from lkb.io.tables.read import TableOptions
from sts.search.files import index_files
from tests.scoring.sts_command import run_sts, sts_json

TICKETS = (
    "id;texto;group\n007;O carro avariou.;=a\n2;;b\n3;Onde fica o banco?;c\n4;o CARRO avariou;d\n"
)


@pytest.fixture
def folder(faq_file, tiny_db, tmp_path):
    assert run_sts("index", faq_file, "--out", tmp_path / "faq", db=tiny_db).exit_code == 0
    return tmp_path / "faq"


@pytest.fixture
def tickets(tmp_path):
    (tmp_path / "tickets.csv").write_text(TICKETS, encoding="cp1252")
    return tmp_path / "tickets.csv"


def test_search_prints_the_librarys_hits(folder, tiny_db):
    for option, rerank in (("fast", "fast"), ("none", None)):
        hits = sts.Index.load(folder, kb=tiny_db, rerank=rerank).search("pagar coimas", 2)
        printed = sts_json(
            "search", folder, "pagar coimas", "--limit", 2, "--rerank", option, db=tiny_db
        )
        assert printed == [hit.as_dict() for hit in hits] and "multibanco" in printed[0]["resposta"]
    nothing = run_sts("search", folder, "bolo de chocolate", "--threshold", 0.5, db=tiny_db)
    assert (nothing.exit_code, nothing.stdout, nothing.stderr) == (0, "", "No match.\n")


def test_a_file_of_queries_keeps_its_rows(folder, tiny_db):
    options = ("--queries", "-", "--limit", 1, "--threshold", 0.3)
    stdin = "id,texto\n1,bolo de chocolate\n2,onde pago a coima\n"
    first, second = sts_json("search", folder, *options, db=tiny_db, stdin=stdin)
    assert list(first) == ["id", "texto", "match", "score", "position", "resposta"]
    assert (first["match"], second["id"], second["position"]) == (None, "2", 5)


def test_add_appends_and_notes_rows_without_text(folder, tickets, tiny_db):
    result = run_sts("index", tickets, "--out", folder, "--add", db=tiny_db)
    assert "no text: 1, from" in result.stderr and "line 3" in result.stderr
    [hit] = sts_json("search", folder, "O carro avariou.", "--limit", 1, db=tiny_db)
    assert (hit["position"], hit["id"], hit["resposta"]) == (10, "007", None)


def test_additions_at_the_same_time_are_all_kept(folder, tickets):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: index_files([tickets], folder, True, TableOptions()), range(4)))
    assert len(sts.Index.load(folder)) == 10 + 4 * 3


def test_dedupe_keeps_columns_and_order(tickets, tiny_db, tmp_path):
    rows = sts_json("dedupe", tickets, db=tiny_db)
    assert list(rows[0]) == ["id", "texto", "group", "group_2", "duplicate", "score"]
    assert [(row["id"], row["group_2"], row["duplicate"], row["score"]) for row in rows] == [
        ("007", 0, False, None),
        ("2", 1, False, None),
        ("3", 2, False, None),
        ("4", 0, True, 5),
    ]
    result = run_sts("dedupe", tickets, "--unique", "--out", tmp_path / "kept.csv", db=tiny_db)
    assert "1 of 4 rows" in result.stderr
    assert (tmp_path / "kept.csv").read_text(encoding="utf-8").splitlines() == [
        "id;texto;group",
        "007;O carro avariou.;'=a",
        "2;;b",
        "3;Onde fica o banco?;c",
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("dedupe", "FILE", "--out", "FILE"), "also an input"),
        (("dedupe", "FILE", "--threshold", "0.9"), "from 1 to 5"),
        (("index", "FILE", "--out", "FILE"), "is a file"),
        (("index", "FILE", "--out", "NEW", "--add"), "no index"),
        (("index", "FILE", "--out", "NEW", "--columns", "nada"), "no column 'nada'"),
        (("index", "-", "--out", "NEW"), "no text"),
        (("search", "NEW", "carro"), "no index"),
        (("search", "NEW"), "give one query"),
    ],
)
def test_refusals_change_nothing(tickets, tiny_db, tmp_path, arguments, message):
    names = {"FILE": tickets, "NEW": tmp_path / "new"}
    result = run_sts(*(names.get(word, word) for word in arguments), db=tiny_db, stdin="")
    assert result.exit_code and message in result.stderr
    assert list(tmp_path.iterdir()) == [tickets] and tickets.read_text("cp1252") == TICKETS


def test_dedupe_keeps_the_types_of_a_parquet_file(tiny_db, tmp_path):
    import pyarrow as pa
    import pyarrow.parquet as pq

    source, out = tmp_path / "in.parquet", tmp_path / "out.parquet"
    pq.write_table(pa.table({"text": ["sol", "lua"], "n": pa.array([1, 2], pa.int8())}), source)
    run_sts("dedupe", source, "--out", out, db=tiny_db)
    assert list(map(str, pq.read_schema(out).types)) == [
        "string",
        "int8",
        "int64",
        "bool",
        "double",
    ]
