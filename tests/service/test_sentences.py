import csv
import io
import json

import openpyxl
import pytest
from click.testing import CliRunner

import sts
import sts.cli
from lkb.errors import InputError

FILE = (
    "Pares de teste;;;\n"
    "id;frase1;frase2;nota\n"
    "007;O cão viu o carro.;O cão viu o automóvel.;=1+1\n"
    "008;Um gato dorme.;O núcleo do átomo.;NA\n"
)
PAIR = {"a": "O cão viu o carro.", "b": "O cão viu o automóvel."}


def test_a_file_keeps_its_columns_and_order(client):
    reply = client.post("/api/sts/score/file?format=csv", content=FILE.encode("utf-16"))
    first, second = csv.DictReader(io.StringIO(reply.content.decode("utf-8-sig")), delimiter=";")
    assert (first["id"], first["nota"], second["nota"]) == ("007", "'=1+1", "NA")
    assert (
        float(first["score"].replace(",", "."))
        == client.get("/api/sts/score", params=PAIR).json()[0]["score"]
    )
    assert reply.headers["Lkb-Rows"] == "2"
    assert json.loads(reply.headers["Lkb-Notes"]) == ["upload, line 1: skipped as a title"]


def test_a_workbook_comes_back_as_one(client):
    scored = client.post("/api/sts/score/file?format=xlsx", content=FILE).content
    sheet = openpyxl.load_workbook(io.BytesIO(scored)).active
    assert (sheet["D2"].value, sheet["D2"].data_type) == ("=1+1", "s")
    [again] = client.post("/api/sts/score/file?limit=1", content=scored).json()
    assert again["score"] == again["input_score"]


def test_clients_choose_among_the_operators_models_by_name(make_client, tiny_kb, tmp_path):
    for name in ("ours", "other"):
        sts.load("jaccard+", tiny_kb).save(tmp_path / name)
    client = make_client(tiny_kb.path_on_disk, models=[str(tmp_path / "ours")])

    def scored(**options):
        return client.get("/api/sts/score", params=PAIR | options)

    assert scored().json() == scored(model="ours").json() == scored(model="jaccard+").json()
    assert scored(model="cosine ").json() == scored(model="cosine+").json() != scored().json()
    for model in (str(tmp_path / "ours"), str(tmp_path / "other"), "other", "."):
        assert scored(model=model).status_code in (400, 413)
    assert tmp_path.name not in client.get("/api/service").text


def test_two_models_cannot_share_a_name(make_client, tiny_db):
    with pytest.raises(InputError, match="rename one"):
        make_client(tiny_db, models=["old/model", "new/model"])


def test_an_index_saved_again_is_picked_up(make_client, tiny_kb, tmp_path):
    index = sts.Index(["O gato dorme."], kb=tiny_kb)
    index.save(tmp_path / "notes")
    client = make_client(tiny_kb.path_on_disk, indexes=[str(tmp_path / "notes")])

    def found():
        return [hit["text"] for hit in client.get("/api/sts/search?query=o carro avariou").json()]

    assert "O automóvel avariou." not in found()
    index.add(["O automóvel avariou."])
    index.save(tmp_path / "notes")
    assert found()[0] == "O automóvel avariou."


def test_a_preview_lists_what_is_left_to_choose(client):
    def preview(content, **options):
        return client.post("/api/sts/score/file/preview", params=options, content=content).json()[0]

    plain = preview(FILE)
    assert (plain["chosen"], plain["ask"], plain["rows"][0][0]) == ({"a": 2, "b": 3}, [], "007")
    assert plain["notes"] == ["upload, line 1: skipped as a title"]
    three = "antes,depois,revista\n" + "O gato dorme.,O carro anda.,O cão ladra.\n" * 3
    assert "columns" in preview(three)["ask"]
    assert preview(three, header=True, columns="3,1")["chosen"] == {"a": 3, "b": 1}


def test_a_files_duplicates_are_those_of_the_command(client, tiny_db, tmp_path):
    rows = "id;texto\n1;O gato dorme.\n2;O carro avariou.\n3;o gato dorme\n"
    (file := tmp_path / "textos.csv").write_text(rows, "utf-8")
    words = ["dedupe", str(file), "--format", "json", "--db", str(tiny_db)]
    reply = client.post("/api/sts/dedupe/file", content=rows)
    assert reply.json() == json.loads(CliRunner().invoke(sts.cli.main, words).stdout)
    assert [row["duplicate"] for row in reply.json()] == [False, False, True]
    unique = client.post("/api/sts/dedupe/file?unique=true&format=csv", content=rows)
    assert unique.text.splitlines() == rows.splitlines()[:3]
