import json

import pytest

from tests.support import run_lkb


@pytest.fixture
def run(tiny_db):
    return lambda *arguments: run_lkb(*arguments, db=tiny_db)


def rows(result):
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def plain(records):
    return json.loads(json.dumps([record._asdict() for record in records]))


def test_json_is_what_python_returns(run, tiny_kb):
    for command, records in {
        "senses banco": tiny_kb.senses("banco"),
        "chains cão --sense 2": tiny_kb.hypernym_chains("cão", sense=2),
        "is-a caniche animal": tiny_kb.is_a("caniche", "animal"),
        "common-hypernym cão gato": [tiny_kb.common_hypernym("cão", "gato")],
        "related cão --sense peça": tiny_kb.related("cão", sense="peça"),
        "nearest carro --limit 2": tiny_kb.nearest("carro", 2),
    }.items():
        assert records and rows(run(*command.split(), "--format", "json")) == plain(records)


def test_tables_name_the_source_of_a_definition_and_join_a_chain(run):
    assert (
        "a long seat for several people [in English, wordnet-3.0]" in run("senses", "banco").stdout
    )
    assert "caniche > cão > mamífero > animal" in run("chains", "caniche").stdout


def test_no_is_an_empty_result_with_a_note(run):
    result = run("is-a", "caniche", "peça", "--format", "json")
    assert rows(result) == [] and result.stderr.startswith("No")


@pytest.mark.parametrize("command", ["senses", "chains", "nearest", "is-a cão", "similarity cão"])
def test_an_unknown_word_gets_a_suggestion(run, command):
    result = run(*command.split(), "canixe")
    assert result.exit_code == 0 and "did you mean caniche" in result.stderr


def test_a_wrong_sense_is_an_error(run):
    result = run("related", "banco", "--sense", "7")
    assert result.exit_code == 1 and "has no sense '7'" in result.stderr
