import gc
import subprocess
import sys
import weakref

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import lkb
from lkb.paths import edits_path
from tests.support import TINY_SOURCES


@pytest.fixture
def kb(own_db):
    return lkb.open(own_db)


def imported(kb, folder, text):
    (folder / "glossary.csv").write_text(text, encoding="utf-8")
    return [" ".join(edit[2:5]) for edit in kb.import_glossary(folder / "glossary.csv")]


def test_an_added_word_shows_at_once_in_every_graph_and_reader(kb, own_db):
    other = lkb.open(own_db)
    assert (other.synonyms("bólide"), other.distance("bólide", "carro")) == ([], None)
    kb.add("Bólide", "synonym", "carros")
    assert other.related("carro", graph="redun3")[0][:5] == (
        "bólide",
        "synonym",
        None,
        0,
        ("user",),
    )
    assert other.synonyms("bolides", graph="tep", pos="noun") == ["carro"]
    assert other.distance("bólide", "automóvel", "redun3") == 2
    assert other.to_networkx("papel").has_edge("bólide", "carro")


def test_adding_a_known_relation_keeps_its_votes(kb):
    [before] = kb.between("carro", "vagão", "synonym")
    kb.add("vagão", "synonym", "carro")
    [after] = kb.between("carro", "vagão", "synonym", graph="redun3")
    assert (after.votes, after.sources) == (before.votes, (*before.sources, "user"))


def test_block_and_undo(kb):
    edit = kb.block("aeronave", "synonym", "avião")
    assert (kb.synonyms("avião"), kb.distance("avião", "aeronave")) == ([], None)
    assert kb.undo(edit.id) == [edit]
    assert (kb.synonyms("avião"), kb.distance("avião", "aeronave")) == (["aeronave"], 1)


def test_repeats_are_one_edit_and_the_later_of_two_holds(kb):
    assert kb.add("pix", "hypernym", "compra") == kb.add("compra", "hyponym", "pix")
    kb.block("pix", "hypernym", "compra")
    assert kb.hypernyms("pix") == []
    kb.undo()
    assert kb.hypernyms("pix") == ["compra"]


def test_edits_survive_a_rebuild(kb, own_db):
    kb.add("pix", "hypernym", "iceberg")
    lkb.build(own_db, sources_dir=TINY_SOURCES, offline=True, only=["tep"])
    assert kb.hypernyms("pix") == ["iceberg"]


WORDS = st.sampled_from(["carro", "automóvel", "veículo", "vagão", "pix", "zap"])
EDITS = st.tuples(st.booleans(), WORDS, st.sampled_from(["synonym", "hypernym", "hyponym"]), WORDS)


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(EDITS, max_size=8))
def test_look_ups_and_arrays_agree_after_any_edits(kb, own_db, edits):
    edits_path(own_db).unlink(missing_ok=True)
    kb = lkb.open(own_db)
    for adding, a, relation, b in edits:
        if a != b and (adding or (kb.entries(a) and kb.entries(b))):
            (kb.add if adding else kb.block)(a, relation, b)
    arrays, words = kb.adjacency("redun3"), kb.words()
    for word in {word for edit in edits for word in edit[1::2]} & set(words):
        row = range(*arrays.starts[words.index(word) :][:2])
        walked = sorted((words[arrays.targets[i]], arrays.votes[i]) for i in row)
        assert walked == sorted((r.word, r.votes) for r in kb.related(word, graph="redun3"))


def test_processes_editing_at_once_lose_nothing(kb, own_db):
    script = (
        "import lkb, sys; kb = lkb.open(sys.argv[1])\n"
        "for n in range(15): kb.add(f'{sys.argv[2]}{n}', 'synonym', 'carro')"
    )
    writers = [subprocess.Popen([sys.executable, "-c", script, own_db, name]) for name in "xyz"]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert [edit.id for edit in kb.edits()] == list(range(1, 46))


def test_a_kill_while_saving_keeps_the_earlier_edits(kb, own_db):
    earlier = kb.add("pix", "hypernym", "compra")
    script = (
        "import lkb, os, sys; os.fsync = lambda _: os._exit(9)\n"
        "lkb.open(sys.argv[1]).add('x', 'synonym', 'y')"
    )
    assert subprocess.run([sys.executable, "-c", script, own_db]).returncode == 9
    assert lkb.open(own_db).edits() == [earlier]
    assert kb.add("zap", "synonym", "carro").id == 2


@pytest.mark.parametrize(
    ("content", "message"),
    [(b'{"format": 1, "edits": [{"id"', "damaged"), (b'{"format": 2}', "newer release")],
)
def test_an_unreadable_edits_file_is_named_and_kept(kb, own_db, content, message):
    edits_path(own_db).write_bytes(content)
    with pytest.raises(lkb.DatabaseError, match=message):
        kb.add("pix", "synonym", "compra")
    assert edits_path(own_db).read_bytes() == content


def test_mistakes_are_refused(kb):
    with pytest.raises(lkb.InputError, match="same word"):
        kb.add("projecto", "synonym", "projeto")
    with pytest.raises(lkb.InputError, match="nothing to block"):
        kb.block("carro", "synonym", "vagon")
    with pytest.raises(lkb.InputError, match="no edit"):
        kb.undo(7)


@pytest.mark.parametrize(
    "text",
    [
        "pix,hypernym,compra\nzap,synonym,NA\n",
        "Glossário\n\nTermo;Relação;Relacionado\nPix;hiperónimo;compra\n\nzap;;NA\n",
        "termo\thiperônimos\tsinônimos\tnotas\npix\tcompra\t\tnovo\nzap\t\tNA\t\n",
    ],
)
def test_glossary_layouts(kb, tmp_path, text):
    assert imported(kb, tmp_path, text) == ["pix hypernym compra", "zap synonym na"]
    assert len(kb.undo()) == 2


def test_a_cell_may_list_several_words(kb, tmp_path):
    found = imported(kb, tmp_path, 'word,synonyms\ngarrafão,"bidão; garrafa de 1,5 l, jarro"\n')
    assert [row.split(" synonym ")[1] for row in found] == ["bidão", "garrafa de 1,5 l", "jarro"]


def test_a_spreadsheet_glossary(kb, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["pix", "compra"])
    book.save(tmp_path / "glossary.xlsx")
    kb.import_glossary(tmp_path / "glossary.xlsx", "hypernym")
    assert kb.hypernyms("pix") == ["compra"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("pix,synonym,compra\nzap,synonym,carro\nx,sinonim,y\n", "line 3: unknown relation"),
        ("word,synonym\npix,compra\n,zap\n", "line 3: a word is missing"),
        ("pix,hipernimo,compra\n", "line 1: 'hipernimo' is not a relation"),
    ],
)
def test_a_bad_row_names_its_line_and_imports_nothing(kb, tmp_path, text, message):
    with pytest.raises(lkb.InputError, match=message):
        imported(kb, tmp_path, text)
    assert kb.edits() == []


def test_an_import_says_what_it_skipped(own_db, tmp_path):
    glossary, said = tmp_path / "glossary.csv", []
    glossary.write_text("Glossário da loja\n\ntermo;sinónimo\npix;compra\n", encoding="utf-8")
    [edit] = lkb.open(own_db).import_glossary(glossary, say=said.append)
    assert (edit.a, edit.b) == ("pix", "compra")
    assert any("skipped as a title" in note for note in said)


def test_a_long_log_is_read_through_an_index_that_follows_every_change(own_db, tmp_path):
    kb, glossary = lkb.open(own_db), tmp_path / "glossary.csv"
    glossary.write_text(
        "termo,sinónimo\n" + "".join(f"peça {n},ração{n}\n" for n in range(300)), "utf-8"
    )
    kb.import_glossary(glossary)
    edit = kb.add("bólide", "synonym", "carro")
    assert kb.add("carro", "synonym", "bólide") == edit and edit.id == 301
    [index] = own_db.parent.glob(".*.index")
    words = kb.words()

    for damage in (b"", index.read_bytes()[:-3], index.read_bytes().replace(b"lide", b"lido")):
        index.write_bytes(damage)
        fresh = lkb.open(own_db)
        assert fresh.synonyms("carro")[0] == "bólide" and fresh.synonyms("racao7") == ["peça 7"]
        assert fresh.words() == words
    path = edits_path(own_db)
    path.write_bytes(path.read_bytes().replace("bólide".encode(), "bólido".encode()))
    assert lkb.open(own_db).synonyms("carro")[0] == "bólido"
    kb.undo(edit.id)
    assert "bólido" not in kb.synonyms("carro") and len(kb.edits()) == 300


def test_an_edit_frees_the_network_before_it_with_no_garbage_collection(kb):
    gc.disable()
    try:
        kb.distance("cão", "gato"), kb.similarity("cão", "gato"), kb.nearest("cão")
        kb.senses("cão"), kb.related("cão", variety="pt-PT"), kb.is_a("cão", "animal"), kb.stats()
        kb.to_pandas(), kb.similarity("cão", "gato", "path")
        held = [weakref.ref(kb.snapshot()), weakref.ref(kb.adjacency())]
        kb.add("pix", "synonym", "compra")
        assert kb.synonyms("pix") == ["compra"] and [ref() for ref in held] == [None, None]
    finally:
        gc.enable()
