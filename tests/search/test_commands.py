from concurrent.futures import ThreadPoolExecutor

import pytest

import sts
from lkb.errors import TableError
from lkb.io.tables.read import TableOptions
from sts.search.calibration import calibrate
from sts.search.files import Queries, index_files
from sts.search.rasa import rasa_rows
from tests.scoring.sts_command import run_sts, sts_json
from tests.search.conftest import BANK
from tests.tables.test_read import workbook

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
    assert list(first) == ["id", "texto", "match", "score", "position", "resposta", "mismatch"]
    assert (first["match"], second["id"], second["position"]) == (None, "2", 5)


def test_add_appends_and_notes_rows_without_text(folder, tickets, tiny_db):
    result = run_sts("index", tickets, "--out", folder, "--add", db=tiny_db)
    assert "no text: 1, from" in result.stderr and "line 3" in result.stderr
    [hit] = sts_json("search", folder, "O carro avariou.", "--limit", 1, db=tiny_db)
    assert (hit["position"], hit["id"], hit["resposta"]) == (10, "007", None)


def test_additions_at_the_same_time_are_all_kept(folder, tickets):
    def add(_):
        index_files(sts.Index.load(folder), [tickets], folder, TableOptions())

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add, range(4)))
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
        (("index", "FILE", "--out", "NEW", "--group", "tema"), "no column 'tema'"),
        (("join", "FILE", "FILE", "--out", "FILE"), "also an input"),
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


def test_an_faq_is_indexed_asked_calibrated_and_changed(tiny_db, tmp_path):
    def run(*arguments, **more):
        result = run_sts(*arguments, db=tiny_db, **more)
        assert result.exit_code == 0, result.stderr
        return result

    bot, options = tmp_path / "bot", ("--group", "Intenção", "--also", "resposta")
    assert "in 12 groups" in run("index", BANK, "--out", bot, *options).stderr
    [hit] = sts_json("answer", bot, "esqueci minha senha", db=tiny_db)
    assert hit["intencao"] == "senha" and hit["resposta"]
    assert run("answer", bot, "asdfgh").stderr == "No match.\n"

    log = "mensagem,intencao\nesqueci minha senha,senha\nasdfgh,\nComo faço um Pix?,fatura\n"
    report = sts_json("calibrate", bot, "-", "--precision", 0.5, "--save", db=tiny_db, stdin=log)
    assert [report[key] for key in ("queries", "out_of_scope", "accuracy", "precision")] == [
        *(3, 1, 0.5, 0.5)
    ]
    assert [(each["expected"], each["found"]) for each in report["confusions"]] == [
        ("fatura", "pix")
    ]
    assert sts.Index.load(bot).threshold == report["threshold"]
    unknown = run_sts("calibrate", bot, "-", db=tiny_db, stdin=log + "olá,saudar\n")
    assert "line 5" in unknown.stderr and "no entry 'saudar'" in unknown.stderr

    assert "in 11 groups" in run("index", "--out", bot, "--remove", "senha").stderr


def test_join_keeps_every_row_and_adds_the_others_columns(tiny_db, tmp_path):
    (left := tmp_path / "extrato.csv").write_text(
        "valor;descricao\n9,5;PAG*PADARIA SOL NASC\n3;XPTO 4411\n70;POSTO ESTRELA SUL\n"
    )
    (right := tmp_path / "empresas.csv").write_text(
        "nome,conta\nAuto Posto Estrela do Norte Ltda.,1\nAuto Posto Estrela do Sul Ltda.,2\n"
        "Padaria Sol Nascente Ltda.,3\n"
    )
    rows = sts_json("join", left, right, db=tiny_db)
    assert [(row["valor"], row["conta"]) for row in rows] == [
        ("9,5", "3"),
        ("3", None),
        ("70", "2"),
    ]
    hits = sts.join([row["descricao"] for row in rows], [rows[0]["match"]], kb=tiny_db)
    assert [hit and hit.position for hit in hits] == [0, None, None]


PRODUCTS = (
    "sku,produto,preço\n042,Capa de cor preta,9.9\n043,Carro de corrida,12\n044,Mala azul,5\n"
)


@pytest.mark.parametrize(
    "saved",
    [
        "# Exportado: ontem\n# Origem: loja\n" + PRODUCTS,
        "Catálogo\n\n" + PRODUCTS,
        "Artigo,,Valores\n" + PRODUCTS,
        f"```csv\n{PRODUCTS}```\n",
        PRODUCTS.replace(",", ", "),
    ],
)
def test_a_table_with_headers_of_its_own_is_not_taken_for_a_list(saved, tmp_path):
    (path := tmp_path / "produtos.csv").write_text(saved, "utf-8")
    read = Queries.read(path, TableOptions())
    assert read.texts == ["Capa de cor preta", "Carro de corrida", "Mala azul"]
    assert read.table.columns == ["sku", "produto", "preço"]


@pytest.mark.parametrize(
    "texts",
    [
        ["Cabo de rede azul", "Cabo de 1,5 m", "Cabo de 2,5 m", "Cabo de 3,5 m"],
        ["Rua do Sol, 12", "Rua da Lua, 7", "Largo do Mar, 3"],
        ["Bom dia a todos", "Olá, quero ajuda", "Sim, quero", "Não, obrigado"],
    ],
)
def test_a_list_with_commas_is_not_taken_for_a_table(texts, tmp_path):
    (path := tmp_path / "lista.csv").write_text("\n".join(texts), "utf-8")
    assert Queries.read(path, TableOptions()).texts == texts


def test_a_few_notes_on_another_sheet_are_not_taken_for_the_texts(tmp_path):
    texts = ["Onde fica o banco?", "O carro avariou.", "Quero pagar a coima.", "Perdi o cartão."]
    notes = [["Exportado da loja"], ["Revisto em março"], ["Não mudar a ordem"]]
    (path := tmp_path / "t.xlsx").write_bytes(
        workbook(Notas=notes, Dados=[[text] for text in ["pergunta", *texts]])
    )
    assert Queries.read(path, TableOptions()).texts == texts
    path.write_bytes(workbook(Lista=[[text] for text in texts], Exemplo=[["pergunta"], texts[:1]]))
    with pytest.raises(TableError, match="several sheets"):
        Queries.read(path, TableOptions())


def test_a_group_is_the_same_however_its_accents_were_saved(tiny_kb, tmp_path):
    composed, decomposed = "horário", "hora\u0301rio"
    rows = [("Quando abre a loja?", composed), ("A que horas abre?", decomposed)]
    rows = [{"text": text, "intent": intent} for text, intent in rows]
    index = sts.Index(rows, group="intent", kb=tiny_kb, rerank=None)
    assert len(index.search("quando abre")) == 1
    assert calibrate(index, [("quando abre a loja", decomposed)]).accuracy == 1
    assert index.remove(group=composed) == 2
    (path := tmp_path / "nlu.yml").write_text(
        f"nlu:\n- intent: {decomposed}\n  examples: [Quando abre]\n"
        f"responses:\n  utter_{composed}:\n  - text: Às nove.\n",
        "utf-8",
    )
    assert rasa_rows(path, TableOptions())[0][1] == {"intent": composed, "answer": "Às nove."}


def test_a_column_that_lost_its_texts_is_said(tickets, tiny_db, tmp_path):
    (lost := tmp_path / "lost.csv").write_text("id,texto\n1,\n2,\n")
    for command in (["dedupe", lost], ["join", lost, tickets]):
        assert "the column 'texto' has no text" in run_sts(*command, db=tiny_db).stderr
    result = run_sts("join", tickets, lost, db=tiny_db)
    assert (result.exit_code, "has no text to match with" in result.stderr) == (1, True)
