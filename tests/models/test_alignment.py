"""Reading words, the grid, and static embeddings."""

import numpy as np
import pytest

import lkb
from lkb.text.phrases import Phrases
from sts.alignment.aligner import Aligner
from sts.alignment.embedding import Embedder, word_weights
from sts.alignment.equivalents import same_words
from sts.alignment.evidence import FIRST_LINK, FULL, SAME_FORM, SAME_LEMMA, gather_evidence
from sts.alignment.links import LINK_KINDS
from sts.alignment.multiwords import Multiwords
from sts.alignment.words import RECORD, lemmas, records, spellings, zipf_frequencies


@pytest.fixture(scope="module")
def embedder():
    return Embedder()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Nao vi o AVIAO!", "não vi o avião"),
        ("Está a correr e a saltar num campo.", "está correndo e saltando em um campo"),
        ("Está disposto a correr.", "está disposto a correr"),
        (
            "Custa 1.500,75 € (ou 1500.75), a -3 graus, 2-0",
            "custa 1500,75 euros ou 1500,75 a -3 graus 2 0",
        ),
        ("guarda-chuva", "guarda chuva"),
        ("a encomeda da desmarcação", "a encomenda da desmarcação"),
        ("...", "..."),
    ],
)
def test_reading(embedder, text, words):
    for read in (embedder.reader.read, embedder.reader.read_with_spans):
        assert [word.text for word in read(text)] == words.split()


def test_the_evidence_holds_lemmas_and_each_relation_in_its_direction(embedder, own_db):
    kb = lkb.open(own_db)
    kb.add("sardinha", "hypernym", "fruto do mar")
    kb.add("sardinha", "related-to", "fruto do mar")
    aligner = Aligner(embedder.lexicon, kb)
    pair = aligner.read("comi sardinhas", "comemos frutos do mar")
    cells = gather_evidence([pair, pair[::-1]], aligner.links).cells
    assert (cells[SAME_FORM, 0, 0, 0], cells[SAME_LEMMA, 0, 0, 0]) == (0, FULL)
    forward, backward = cells[FIRST_LINK:, 0, 1, 1:4], cells[FIRST_LINK:, 1, 1:4, 1]
    for links, kind in ((forward, "hypernym"), (backward, "hyponym")):
        assert [LINK_KINDS[n] for n in np.flatnonzero(links.min(1) == FULL)] == [kind, "other"]


def test_a_blocked_variety_pair_is_not_rewritten(embedder, own_db):
    kb = lkb.open(own_db)
    a, b = Aligner(embedder.lexicon, kb).read("autocarro", "ônibus")
    assert a == b
    kb.block("autocarro", "synonym", "ônibus")
    a, b = Aligner(embedder.lexicon, kb).read("autocarro", "ônibus")
    assert a != b


def test_words_that_both_varieties_use_are_not_rewritten(embedder):
    assert not same_words(Aligner(embedder.lexicon, None).read("Quero copiar", "Quero colar"))


def test_embeddings_follow_meaning(embedder):
    texts = ["O médico tratou o doente", "O doutor cuidou do paciente", "O navio saiu do porto"]
    vectors = embedder.embed([*texts, "zxqvw", "zxqvw 7", "kjhgf"])
    assert vectors.dtype == np.float32 and np.linalg.norm(vectors, axis=1) == pytest.approx(1)
    likeness = vectors @ vectors.T
    assert likeness[0, 1] > likeness[0, 2] + 0.3
    assert likeness[3, 4] > 0.5 > likeness[3, 5]
    assert embedder.embed(texts[1:2])[0] == pytest.approx(vectors[1], abs=1e-6)
    assert embedder.embed([]).shape == (0, embedder.dimensions)


def test_rarer_words_weigh_more(embedder):
    weights = word_weights(zipf_frequencies(records(embedder.read("de casa ornitorrinco"))))
    assert 0 < weights[0] < weights[1] < weights[2] <= 1


def test_an_empty_text_has_a_vector(embedder):
    assert np.linalg.norm(embedder.embed(["", " "]), axis=1) == pytest.approx(1)


def test_a_typo_is_read_as_the_other_texts_word_but_a_word_is_not(embedder, real_kb):
    aligner = Aligner(embedder.lexicon, real_kb)
    assert same_words(aligner.read("Comprei um pulverizador", "Comprei um puverizador"))
    for a, b in (("barraco", "barraca"), ("maçã", "maca"), ("demarcação", "desmarcação")):
        assert not same_words(aligner.read(f"Falei da {a} ontem", f"Falei da {b} ontem"))


def test_multiwords_are_found_as_the_phrase_matcher_finds_them(embedder):
    entries = [(("abrir", "mão"), 1), (("abrir", "mão", "de"), 2), (("vinho", "tinto"), 3)]
    words = embedder.read("Vinho tinto? Abriu mão de vinhos tintos, e de vinho tinto")
    padded = np.concatenate([np.zeros(2, RECORD), records(words), np.zeros(2, RECORD)])
    starts, sizes, nodes = Multiwords(entries).find(padded)
    found = set(zip(starts - 2, starts + sizes - 2, nodes, strict=True))
    assert found == set(Phrases(entries).matches(spellings(words), lemmas(words))) - {(6, 8, 3)}
    assert len(found) == 4 and sizes.tolist() == sorted(sizes)
    assert not Multiwords([]).find(padded)[0].size
