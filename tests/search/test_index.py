import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import lkb
import sts
from sts.alignment.embedding import Embedder
from sts.search import kernels
from sts.search.nearest import Vectors, quantised
from sts.search.postings import Postings, Query
from sts.search.terms import Terms, content_terms


@pytest.fixture(scope="module")
def faq(faq_rows, real_kb):
    return sts.Index(faq_rows, kb=real_kb)


@pytest.mark.parametrize(
    ("query", "position"),
    [
        ("como abro uma empresa?", 0),
        ("Qual é o preço de constituir uma firma?", 1),
        ("quero fechar a minha empresa", 3),
        ("pagamento de multas", 5),
        ("onde deixo o carro", 6),
        ("HORARIO", 7),
        ("perdi a senha", 8),
        ("docmentos para regsitar marcas", 4),
    ],
)
def test_finds_the_question_in_other_words(faq, query, position):
    hits = faq.search(query)
    assert hits[0].position == position and len(hits) == 5
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)


def test_a_threshold_tells_when_nothing_matches(faq):
    assert faq.search("Qual é a receita do bolo de chocolate?", threshold=0.3) == []
    assert faq.search("Onde pago a multa?", threshold=0.3)[0].position == 5
    assert [hit.score for hit in faq.search("qual e o horario de atendimento", threshold=1)] == [1]


def test_a_copy_with_another_reranker_leaves_the_index_as_it_was(faq, faq_rows, real_kb):
    before, plain = faq.search("custo"), sts.Index(faq_rows, kb=real_kb, rerank=None)
    assert faq.reranked_by(None).search("custo") == plain.search("custo") != before
    assert faq.search("custo") == before


def test_hits_carry_the_other_columns(tiny_kb):
    frame = pandas.DataFrame({"q": ["O carro", "O cão"], "score": [1.5, None], 7: np.arange(2)})
    [hit] = sts.Index(frame, "q", kb=tiny_kb).search("cães", 1)
    assert hit.as_dict() == {
        "text": "O cão",
        "score": hit.score,
        "position": 1,
        "score_2": None,
        "7": 1,
        "mismatch": None,
    }
    [hit] = sts.Index([{"Pergunta": "O cão", "answer": [1]}], kb=tiny_kb).search("cão")
    assert hit.answer == hit["answer"] == hit.fields["answer"] == [1] and hit["text"] == "O cão"
    assert not hasattr(hit, "missing")


def test_acronyms_meet_what_they_stand_for(tiny_kb):
    texts = [
        "Como pago a taxa do lixo?",
        "Como pago o Imposto Municipal sobre Imóveis?",
        "Como pago o IUC?",
    ]
    index = sts.Index(texts, kb=tiny_kb, rerank=None)
    assert index.search("como pago o imi")[0].position == 1
    assert index.search("Como pago o imposto único de circulação?")[0].position == 2


def test_an_acronym_that_one_text_explains_serves_the_others(tiny_kb, many_texts):
    texts = ["O que é a unidade de produção para autoconsumo (UPAC)?", "Quem inspeciona a UPAC?"]
    index = sts.Index(texts + many_texts[:200], kb=tiny_kb, rerank=None)
    assert (
        index.search("Quem inspeciona as unidades de produção para autoconsumo?")[0].position == 1
    )


def test_the_users_synonyms_apply_at_once(own_db, many_texts):
    kb = lkb.open(own_db)
    index = sts.Index([*many_texts[:500], "Pedir o cartão de refeição"], kb=kb, rerank=None)
    assert 500 not in [hit.position for hit in index.search("zupt 24", threshold=0.05)]
    edit = kb.add("Zupt 24", "synonym", "cartão de refeição")
    assert index.search("zupt 24")[0].position == 500
    kb.undo(edit.id)
    assert 500 not in [hit.position for hit in index.search("zupt 24", threshold=0.05)]


def test_a_block_lowers_the_score(own_db):
    kb = lkb.open(own_db)
    index = sts.Index(["O xilofone avariou"], kb=kb, rerank=None)
    [plain] = index.search("O carro avariou")
    kb.add("carro", "synonym", "xilofone")
    assert index.search("O carro avariou")[0].score > plain.score + 0.1
    kb.block("carro", "synonym", "xilofone")
    assert index.search("O carro avariou") == [plain]


def test_adding_one_at_a_time_equals_indexing_at_once(faq, faq_rows, real_kb):
    grown = sts.Index(kb=real_kb)
    assert grown.search("empresa") == []
    for row in faq_rows:
        grown.add([row])
        assert grown.search(row["pergunta"], 1)[0].position == len(grown) - 1
    assert len(grown) == len(faq)
    for query in ("morada da empresa", "custo"):
        found, wanted = grown.search(query, 99), faq.search(query, 99)
        assert [hit.fields for hit in found] == [hit.fields for hit in wanted]
        assert [hit.score for hit in found] == pytest.approx([h.score for h in wanted], abs=2e-4)


def test_threads_search_while_others_add(tiny_kb, many_texts):
    index = sts.Index(kb=tiny_kb, rerank=None)

    def add_and_find(text):
        index.add([text])
        return index.search(text, 1)[0].text

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(add_and_find, many_texts[:60])) == many_texts[:60]


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ("faq.csv", "from_file"),
        (["bom", None], r"texts\[1\] is missing"),
        (["bom", " "], r"texts\[1\] is empty"),
        (["bom", "a" * 50_001], "the limit is 50,000"),
        ([{"a": "x", "b": "y"}], "column= one of: 'a', 'b'"),
        ([{"text": "x", "b": {(1, 2): 3}}], "cannot be stored"),
    ],
)
def test_a_bad_row_adds_nothing(texts, message):
    index = sts.Index(["um texto"])
    with pytest.raises(lkb.InputError, match=message):
        index.add(texts)
    assert len(index) == 1


@pytest.mark.parametrize(
    "arguments",
    [("",), (7,), ("a " * 3000,), ("a", -1), ("a", 1.5), ("a", 5, 4.5), ("a", 5, math.nan)],
)
def test_bad_searches_are_refused(faq, arguments):
    with pytest.raises(lkb.InputError):
        faq.search(*arguments)


TEXTS = st.text(st.characters(codec="utf-8") | st.sampled_from("ae -.1\n"), max_size=30).filter(
    lambda text: any(letter.isprintable() for letter in "".join(text.split()))
)


@settings(max_examples=40)
@given(st.lists(TEXTS, min_size=1, max_size=4))
@example(["a", "-\n-"])
def test_any_text_finds_itself_after_saving(tiny_kb, tmp_path_factory, texts):
    folder = tmp_path_factory.getbasetemp() / "any"
    sts.Index(texts).save(folder)
    hits = sts.Index.load(folder, kb=tiny_kb).search(texts[-1])
    assert hits[0].score == 1 and texts[-1] in [hit.text for hit in hits if hit.score == 1]
    assert all(0 <= hit.score <= 1 for hit in hits) and len(hits) == len(texts)


@pytest.mark.parametrize("one_off", [False, True])
def test_coverage_counts_each_word_once_by_its_best_wording(one_off):
    texts = ["carro azul", "automóvel e carro", "cartão de refeição", "cartão azul"]
    built = Postings(Terms.of(texts))
    carro, automovel, azul = map(content_terms, ("carro", "automóvel", "azul"))

    def coverage(*words):
        said = np.frombuffer(b"".join(map(kernels.wordings, words)), kernels.WORDING)
        bounds = np.cumsum([0, *(sum(len(terms) for terms, _ in own) for own in words)])
        query = Query([own[0][0][0] for own in words], [1] * len(words), said, bounds)
        return built.coverage(query, one_off)

    wordings = (automovel, 1.0), (content_terms("cartão refeição"), 0.25), (carro, 0.5)
    assert coverage(wordings).of_query.tolist() == [0.5, 1, 0.25, 0]
    found = coverage([(carro, 1.0)], [(azul, 1.0)])
    assert found.best(1).tolist() == [0] and found.of_text(np.array([0, 2])) == pytest.approx(
        [1, 0]
    )


def test_a_large_set_gives_nearly_all_the_nearest_vectors_after_additions_too(many_texts):
    vectors = Embedder().embed(many_texts[:7000])
    first = Vectors(quantised(vectors[:6000]))
    assert len(first.clusters[0]) > 100
    grown = Vectors.joined([first, Vectors(quantised(vectors[6000:]))])
    _, rows = grown.nearest(vectors[-50:], 5, scanned=4000)
    wanted = np.argsort(vectors[-50:] @ vectors.T)[:, -5:]
    assert np.mean([len({*a} & {*b}) for a, b in zip(rows, wanted, strict=True)]) > 4.4


def test_a_long_query_is_compared_with_the_likest_stretch_of_a_long_text(many_texts, tiny_kb):
    texts = [" ".join(many_texts[start : start + 300]) for start in (0, 300, 600)]
    index, query = sts.Index(texts, kb=tiny_kb, rerank=None), " ".join(many_texts[530:600])
    assert index.candidates(query).features["query covered"][1] == pytest.approx(1)
    assert index.search(query)[0].position == 1


def test_a_one_off_search_gives_the_same_hits(many_texts, tiny_kb, tmp_path):
    sts.Index(many_texts[:300], rerank=None).save(tmp_path)
    usual, once = (
        sts.Index.load(tmp_path, kb=tiny_kb, rerank=None, one_off=flag) for flag in (False, True)
    )
    for query in many_texts[300:310]:
        ours, theirs = (index.candidates(query) for index in (usual, once))
        assert ours.rows == theirs.rows
        for name, values in ours.features.items():
            assert values == pytest.approx(theirs.features[name], abs=1e-4)


def test_rows_can_be_changed_and_removed(faq_rows, tiny_kb):
    index = sts.Index(faq_rows, kb=tiny_kb)
    index.update(5, "Onde fica o canil?")
    index.update(6, {"pergunta": "Há wifi?", "resposta": "Há."})
    assert index.remove([0, 1]) == 2
    rows = [*faq_rows[2:5], faq_rows[5] | {"pergunta": "Onde fica o canil?"}]
    rows += [{"pergunta": "Há wifi?", "resposta": "Há."}, *faq_rows[7:]]
    for query in ("canil", "criar uma empresa"):
        assert index.search(query, 99) == sts.Index(rows, kb=tiny_kb).search(query, 99)
    for change in (lambda: index.remove(8), lambda: index.update(-1, "a")):
        with pytest.raises(lkb.InputError, match="no row"):
            change()
    index.remove(range(8))
    assert index.search("canil") == [] and index.answer("canil") is None


def test_notes_on_a_file_reach_python_callers(tmp_path):
    (path := tmp_path / "faq.csv").write_text("id,texto\n1,Bom dia\n2,\n", encoding="utf-8")
    with pytest.warns(lkb.InputWarning, match="no text: 1"):
        sts.Index.from_file(path, rerank=None)


@pytest.mark.parametrize("group", [None, "kind"])
def test_a_batch_gives_what_single_searches_do(many_texts, tiny_kb, group):
    rows = [{"text": text, "kind": n % 9} for n, text in enumerate(many_texts[:40])]
    index = sts.Index(rows, group=group, kb=tiny_kb)
    queries = [*many_texts[38:50], "Bom dia. " + many_texts[3] + "?", "palavra " * 200]
    for hits, query in zip(index.search_many(queries), queries, strict=True):
        alone = index.search(query)
        assert [hit.position for hit in hits] == [hit.position for hit in alone]
        assert [hit.score for hit in hits] == pytest.approx([hit.score for hit in alone], abs=1e-3)
    answers = index.answer_many([" ", queries[0]])
    assert answers[0] is None and answers[1].text == queries[0]
    with pytest.raises(lkb.InputError, match=r"queries\[1\] is empty"):
        index.search_many(["a", " "])
