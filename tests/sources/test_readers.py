import shutil
import unicodedata

import pytest

from lkb.errors import SourceError
from lkb.pos import ADJECTIVE, NOUN, VERB
from lkb.sources.collector import clean_word
from lkb.sources.gather import Missing, gather
from tests.sources import samples
from tests.sources.samples import labels, parsed_source, put, triples
from tests.support import TINY_SOURCES

PT_LKB = "pt-lkb/triplos_todos_10recs_n.txt"


@pytest.mark.parametrize(
    ("raw", "word"),
    [
        ("fim_de__semana", "fim de semana"),
        (unicodedata.normalize("NFD", "avião"), "avião"),
        ("água (substância)", "água"),
        ("quitanda_(", "quitanda"),
        ("galinha-d'água", "galinha-d'água"),
        ('seringa_n="n"/>', None),
        ("p\ufffdtria", None),
        ("misericÃ³rdia", None),
        ("--", None),
        ("a" * 500, None),
    ],
)
def test_lemmas_are_cleaned_or_refused(raw, word):
    assert clean_word(raw) == word


def test_pt_lkb_keeps_counts_and_accounts_for_every_row(tmp_path):
    rows = [
        "animal HIPERONIMO_DE cão\t3",
        "polir  FINALIDADE_DE lixa_de_água\t2 ",
        "",
        "sem contagem",
        "a SINONIMO_N_DE b\tmuitos",
        "a GOSTA_DE b\t1",
        "a SINONIMO_N_DE a\t1",
        "a SINONIMO_N_DE (\t1",
    ]
    parsed = parsed_source("pt-lkb", put(tmp_path, PT_LKB, "\ufeff" + "\r\n".join(rows)))
    assert triples(parsed) == {
        ("animal", "hyponym", "cão"),
        ("polir", "purpose-of", "lixa de água"),
    }
    details = parsed.attestations[["pos_a", "pos_b", "count"]].tolist()
    assert details == [(NOUN, NOUN, 3), (VERB, NOUN, 2)]
    assert parsed.rows_read == 7
    assert parsed.skipped == {
        "malformed row": 2,
        "relation that the network does not have": 1,
        "relates a word to itself": 1,
        "not a word": 1,
    }


def test_papel_labels_a_word_only_if_all_its_rows_are_marked():
    parsed = parsed_source("papel", TINY_SOURCES)
    assert ("cão", "synonym", "perro") in triples(parsed)
    assert labels(parsed) == {("perro", "archaic"), ("ônibus", "pt-BR")}


def test_tep_gives_synonyms_within_synsets_and_antonyms_between_them(tmp_path):
    text = "1. [Adjetivo] {belo, lindo} <2>\n2. [Adjetivo] {feio} <1>\n3. [Verbo] {ir} <9>\nlixo\n"
    parsed = parsed_source("tep", put(tmp_path, "tep/base_tep2.txt", text))
    assert len(parsed.attestations) == 3
    assert triples(parsed) == {
        ("belo", "synonym", "lindo"),
        ("belo", "antonym", "feio"),
        ("lindo", "antonym", "feio"),
    }
    assert set(parsed.attestations["pos_a"]) == {ADJECTIVE}
    assert parsed.skipped == {"malformed row": 1, "link to a synset that is not there": 1}


def test_tep_in_latin_1_reads_as_in_utf_8_but_a_damaged_copy_is_refused(tmp_path):
    text = (TINY_SOURCES / "tep/base_tep2.txt").read_text("utf-8")
    put(tmp_path, "tep/base_tep2.txt", text.encode("latin-1"))
    assert triples(parsed_source("tep", tmp_path)) == triples(parsed_source("tep", TINY_SOURCES))
    put(tmp_path, "tep/base_tep2.txt", text.encode() + b"\xe7")
    with pytest.raises(SourceError, match=r"not UTF-8 text \(line 22\)"):
        parsed_source("tep", tmp_path)


def test_the_brazilian_thesaurus_does_not_chain_through_a_synonym():
    found = triples(parsed_source("mythes-pt-br", TINY_SOURCES))
    assert {("carro", "synonym", "automóvel"), ("carro", "synonym", "viatura")} <= found
    assert ("automóvel", "synonym", "viatura") not in found


def test_mythes_uses_its_named_encoding_and_drops_the_lines_of_a_broken_headword(tmp_path):
    text = "ISO8859-1\ncão|2\n(s.)|cachorro\nantigo|perro\ngato|um\n(s.)|bichano\n"
    put(tmp_path, "mythes/th_pt_PT_v2.dat", text.encode("latin-1"))
    parsed = parsed_source("mythes-pt-pt", tmp_path)
    assert triples(parsed) == {("cão", "synonym", "cachorro"), ("cão", "synonym", "perro")}
    assert parsed.skipped == {"malformed row": 2}
    assert not parsed.synsets


def test_wordnets_links_are_carried_to_portuguese_words():
    found = triples(parsed_source("own-pt", TINY_SOURCES))
    assert {
        ("caniche", "hypernym", "cachorro"),
        ("cão", "part-of", "espingarda"),
        ("cão", "member-of", "matilha"),
        ("quente", "antonym", "frio"),
        ("frio", "similar-to", "gelado"),
        ("rapidamente", "manner-of", "rápido"),
        ("trabalho", "nominalisation-of", "trabalhar"),
        ("compra", "nominalisation-of", "comprar"),
    } <= found
    # A derivation between English words says nothing of Portuguese words from other roots.
    assert ("depressa", "manner-of", "rápido") not in found
    assert ("labuta", "nominalisation-of", "trabalhar") not in found


def test_wordnet_keeps_the_synsets_in_use_and_their_ancestors():
    wordnet = gather(["wiktionary"], TINY_SOURCES, offline=True)["wordnet-3.0"]
    by_word = {synset.english[0]: synset for synset in wordnet.synsets}
    assert {"poodle", "carnivore", "entity"} <= set(by_word)
    assert "quark" not in by_word
    assert by_word["dog"].definition == "a tame animal that barks"
    assert by_word["dog"].english == ("dog", "domestic dog")
    assert wordnet.rows_read == len(wordnet.synsets) + wordnet.skipped.total()


def test_without_wordnet_an_aligned_source_still_gives_synonyms(tmp_path):
    text = "00000001-s\tpor:lemma\teterno, perpétuo\n00000001-a\tpor:def\t0\tsem fim\n"
    found = gather(["wiktionary"], put(tmp_path, "wiktionary/wn-wikt-por.tab", text), offline=True)
    assert isinstance(found["wordnet-3.0"], Missing)
    assert triples(found["wiktionary"]) == {("eterno", "synonym", "perpétuo")}
    assert [(s.key, s.definition) for s in found["wiktionary"].synsets] == [
        ("00000001-a", "sem fim")
    ]


def test_a_wordnet_with_other_offsets_is_refused(tmp_path):
    shutil.copytree(TINY_SOURCES / "wordnet-3.0", tmp_path / "wordnet-3.0")
    rows = "".join(f"{90_000_000 + n}-n\tlemma\tcoisa\n" for n in range(600))
    with pytest.raises(SourceError, match="lacks 600 synsets"):
        parsed_source("own-pt", put(tmp_path, "own-pt/wn-data-por.tab", rows))


def test_pulos_dump_gives_words_weights_and_glosses(tmp_path):
    shutil.copytree(TINY_SOURCES, tmp_path, dirs_exist_ok=True)
    parsed = parsed_source("pulo", put(tmp_path, "pulo/pulo.20160508.sql", samples.PULO_DUMP))
    assert parsed.words == ["cão", "cachorro", "cão d'água"]
    assert ("cão d'água", "hypernym", "cão") in triples(parsed)
    assert parsed.synsets[0].weights == (1.0, 0.5)
    assert parsed.synsets[0].definition == "animal (doméstico); ladra"
    put(tmp_path, "pulo/pulo.20160508.sql", samples.PULO_DUMP.partition("2.1")[0])
    with pytest.raises(SourceError, match="broken row of wei_por-30_variant at line 18"):
        parsed_source("pulo", tmp_path)


def test_wikcionario_keeps_portuguese_lemmas(tmp_path):
    parsed = parsed_source("wikcionario", put(tmp_path, "wikcionario/a.jsonl", samples.WIKCIONARIO))
    assert triples(parsed) == {
        ("casa", "synonym", "lar"),
        ("casa", "hypernym", "edifício"),
        ("casa", "hyponym", "vivenda"),
        ("asinha", "antonym", "devagar"),
    }
    assert parsed.definitions[0].text == "lugar onde se mora"
    assert labels(parsed) == {("asinha", "archaic")}
    assert (parsed.rows_read, parsed.skipped.total()) == (5, 4)


def test_conceptnet_keeps_relations_between_two_portuguese_terms(tmp_path):
    put(tmp_path, "conceptnet/assertions.csv", samples.CONCEPTNET)
    parsed = parsed_source("conceptnet", tmp_path)
    assert triples(parsed) == {
        ("cão", "hypernym", "animal"),
        ("faca", "has-purpose", "cortar pão"),
    }
    assert (parsed.rows_read, parsed.skipped.total()) == (6, 4)
    assert parsed.skipped["not Portuguese"] == 2


@pytest.mark.parametrize("encoding", ["utf-8", "latin-1"])
def test_openthesaurus_lines_are_synsets(tmp_path, encoding):
    put(tmp_path, "openthesaurus/thesaurus.txt", samples.OPENTHESAURUS.encode(encoding))
    parsed = parsed_source("openthesaurus", tmp_path)
    assert parsed.words == ["carro", "automóvel", "viatura"]
    assert len(parsed.attestations) == 3
    assert parsed.skipped == {"synset of one word": 1}


def test_lmf_reads_portuguese_lexicons_and_each_link_once(tmp_path):
    parsed = parsed_source("wn-lmf", put(tmp_path, "wn-lmf/mine.xml", samples.LMF))
    assert len(parsed.attestations) == 4
    assert triples(parsed) == {
        ("carro", "synonym", "automóvel"),
        ("roda", "part-of", "carro"),
        ("roda", "part-of", "automóvel"),
        ("frio", "antonym", "quente"),
    }
    assert parsed.synsets[0].definition == "veículo de quatro rodas"
    assert parsed.skipped == {"relation that the network does not have": 1, "not Portuguese": 1}
