"""The routes mirror the command line: its commands, its option names and its output."""

import json

import click
import pytest
from click.testing import CliRunner
from fastapi import FastAPI
from fastapi.testclient import TestClient

import lkb.cli
import sts.cli
from lkb.service.app import create_app
from lkb.service.settings import Settings

GROUPS = {"": lkb.cli.main, "sts/": sts.cli.main}
# These work on the operator's files. Any other command needs a route.
NOT_QUERIES = {"build", "export", "serve"} | {
    f"sts/{name}"
    for name in ("calibrate", "dedupe", "evaluate", "features", "index", "join", "train")
}
NOT_QUERIES |= {"sts/ablate", "sts/crossval", "sts/experiment", "sts/vectors"}
# What names a file or a process of the server, or says how to read a file.
NOT_OPTIONS = {
    "db",
    "out",
    "jobs",
    "scheduler",
    "pairs",
    "file",
    "help",
    "texts",
    "queries",
    "claims",
    "source-file",
    "keep-going",
}
TABLE_OPTIONS = {"keep-going", "raw", "columns", "header", "delimiter", "encoding", "sheet"}
A, B = "O cão viu o carro.", "O animal viu o automóvel."
CASES = [
    ("related", {"word": "carros"}, {}),
    ("related", {"word": "cão"}, {"relation": ["hypernym", "part-of"], "limit": 2, "pos": "noun"}),
    ("related", {"word": "económico"}, {"graph": "redun2", "variety": "pt-PT"}),
    ("between", {"a": "núcleo", "b": "átomo"}, {}),
    ("lemmas", {"word": "carros"}, {}),
    ("distance", {"a": "caniche", "b": "animal"}, {}),
    ("distance", {"a": "caniche", "b": "iceberg"}, {"max": 3}),
    ("path", {"a": "caniche", "b": "animal"}, {"relation": ["hypernym"]}),
    ("related", {"word": "banco"}, {"sense": 2}),
    ("senses", {"word": "banco"}, {}),
    ("chains", {"word": "caniche"}, {}),
    ("is-a", {"a": "caniche", "b": "animal"}, {}),
    ("common-hypernym", {"a": "cão", "b": "gato"}, {"sense-a": 1}),
    ("similarity", {"a": "carro", "b": "viatura"}, {}),
    ("similarity", {"a": "cão", "b": "gato"}, {"measure": "wu-palmer", "sense-b": 1}),
    ("nearest", {"word": "carro"}, {"limit": 3}),
    ("forms", {"word": "carros"}, {"pos": "noun"}),
    ("inflect", {"word": "cão", "features": "Number=Plur"}, {}),
    ("analyse", {"text": "Deu-lhe o carro do pai."}, {}),
    ("convert", {"text": "Estou a ver o ecrã."}, {"to": "pt-BR"}),
    ("substitutes", {"text": A, "word": "carro"}, {"limit": 2}),
    ("senses", {"word": "banco"}, {"context": "Sentei no banco."}),
    ("related", {"word": "carros"}, {"context": "Vi os carros.", "inflect": True}),
    ("sts/augment", {"text": "Quero um carro."}, {"model": "jaccard+"}),
    ("stats", {}, {}),
    ("sources", {}, {}),
    ("sts/score", {"a": A, "b": B}, {"model": "jaccard+", "probabilities": True}),
    ("sts/explain", {"a": A, "b": B}, {"model": "cosine+"}),
    ("sts/substitute", {"a": A, "b": B}, {"graph": ["papel", "tep"]}),
]


def commands():
    return {
        prefix + name: group.get_command(click.Context(group), name)
        for prefix, group in GROUPS.items()
        for name in group.list_commands(click.Context(group))
        if prefix + name not in NOT_QUERIES
    }


def printed(database, name, arguments, options):
    words = [name.removeprefix("sts/"), *arguments.values(), "--db", str(database)]
    for option, given in options.items():
        for value in given if isinstance(given, list) else [given]:
            words += [f"--{option}"] if value is True else [f"--{option}", str(value)]
    result = CliRunner().invoke(GROUPS["sts/" if "/" in name else ""], words)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.fixture(scope="module")
def document(make_client, tiny_db):
    return make_client(tiny_db, token="a long secret").get("/openapi.json").json()


@pytest.fixture(scope="module")
def paths(document):
    return document["paths"]


def test_every_query_command_has_a_route(paths):
    assert {f"/api/{name}" for name in commands()} - paths.keys() == set()


def test_every_option_has_the_same_name(document, paths):
    for name, command in commands().items():
        operation = paths[f"/api/{name}"].get("get") or paths[f"/api/{name}"]["post"]
        body = operation.get("requestBody", {}).get("content", {}).get("application/json")
        ours = {parameter["name"] for parameter in operation.get("parameters", ())}
        if body:
            model = body["schema"]["$ref"].rpartition("/")[2]
            ours |= document["components"]["schemas"][model]["properties"].keys()
        theirs = {max(p.opts, key=len).lstrip("-").replace("_", "-") for p in command.params}
        assert theirs - NOT_OPTIONS - TABLE_OPTIONS - ours == set(), name


@pytest.mark.parametrize(("name", "arguments", "options"), CASES)
def test_the_json_is_the_same(client, tiny_db, name, arguments, options):
    expected = json.loads(printed(tiny_db, name, arguments, options | {"format": "json"}))
    assert expected
    assert client.get(f"/api/{name}", params=arguments | options).json() == expected
    if arguments:
        assert client.post(f"/api/{name}", json=arguments | options).json() == expected


@pytest.mark.parametrize("output_format", ["csv", "tsv", "jsonl"])
@pytest.mark.parametrize("word", ["carro", "xyzzy"])
def test_other_formats_are_the_same(client, tiny_db, word, output_format):
    options = {"format": output_format}
    reply = client.get("/api/related", params={"word": word} | options)
    assert reply.text == printed(tiny_db, "related", {"word": word}, options)


@pytest.mark.parametrize("options", [{}, {"rerank": "none", "limit": 1}, {"threshold": 0.3}])
def test_search_is_the_same(make_client, tiny_db, faq_index, options):
    asked = {"index": str(faq_index), "query": "qual é o preço de criar uma empresa?"}
    expected = json.loads(printed(tiny_db, "sts/search", asked, options | {"format": "json"}))
    assert expected[0]["resposta"]
    client = make_client(tiny_db, indexes=[str(faq_index)])
    options = options | {"index": faq_index.name}
    assert client.get("/api/sts/search", params=asked | options).json() == expected
    batch = client.post("/api/sts/search", json={"queries": [asked["query"]]} | options)
    assert batch.json() == [expected]
    assert client.get("/api/sts/search", params=asked).status_code in (400, 413)


def test_a_check_is_that_of_the_python_call(client, tiny_kb):
    claims, source = ["O gato dorme.", "A loja abre."], "O gato dorme na sala. A loja não abre."
    expected = sts.check_all(claims, source, kb=tiny_kb)
    batch = client.post("/api/sts/check", json={"claims": claims, "source": source}).json()
    for [row], check in zip(batch, expected, strict=True):
        assert row == check._asdict() | {"span": list(check.span)}
    asked = {"claim": claims[0], "source": source}
    [alone] = client.get("/api/sts/check", params=asked).json()
    assert alone["probabilities"] == pytest.approx(expected[0].probabilities)
    assert client.get("/api/sts/check", params=asked | {"model": "cosine+"}).status_code == 400


def test_a_batch_of_words_has_a_list_for_each(client):
    words = ["carro", "xyzzy", "cães"]
    reply = client.post("/api/related?limit=2", json={"words": words, "relation": "synonym"})
    options = {"relation": "synonym", "limit": 2}
    alone = [client.get("/api/related", params={"word": w} | options).json() for w in words]
    assert reply.json() == alone
    assert [bool(rows) for rows in alone] == [True, False, True]


@pytest.mark.parametrize("name", ["distance", "similarity", "sts/score"])
def test_a_batch_of_pairs_equals_a_file_of_them(client, tiny_db, tmp_path, name):
    pairs = [["caniche", "animal"], ["carro", "iceberg"], ["carro", "automóvel"]]
    (file := tmp_path / "pairs.csv").write_text("a,b\n" + "\n".join(map(",".join, pairs)), "utf-8")
    options = {"pairs": file, "format": "json"} | ({"model": "cosine+"} if "/" in name else {})
    expected = json.loads(printed(tiny_db, name, {}, options))
    assert client.post(f"/api/{name}", json={"pairs": pairs}).json() == expected
    assert client.post(f"/api/{name}", json={"pairs": []}).json() == []


def test_the_application_can_be_mounted_in_another(tiny_db):
    outer = FastAPI()
    outer.mount("/lexicon", create_app(Settings(str(tiny_db))))
    client = TestClient(outer, base_url="http://localhost")
    assert client.get("/lexicon/api/lemmas?word=cães").json() == [{"lemma": "cão"}]
    assert client.get("/lexicon/health").json()["status"] == "ok"
