import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import Ridge
from sklearn.metrics.pairwise import paired_cosine_distances
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline

import sts
from lkb.errors import InputError, LimitError, ModelError
from sts.papers import analysis
from sts.papers.catalogue import FAMILIES
from sts.papers.resources import language
from tests.support import ROOT

pytestmark = pytest.mark.usefixtures("papers_extra")


@pytest.fixture(scope="module")
def everything(data, tiny_kb, vectors_file):
    return sts.PairFeatures("all", kb=tiny_kb, vectors=vectors_file).fit(data.pairs)


@pytest.fixture(scope="module")
def measure(everything):
    return lambda a, b: dict(
        zip(everything.columns_, everything.transform([(a, b)])[0], strict=True)
    )


def test_lexical_features_by_hand(measure):
    found = measure("O gato não come peixe.", "O gato come carne de modo algum, nunca!")
    assert found["overlap.tokens.common"] == 3
    assert found["overlap.tokens.jaccard"] == pytest.approx(3 / 10)
    assert found["overlap.tokens.overlap"] == pytest.approx(3 / 5)
    assert found["overlap.tokens.dice"] == pytest.approx(6 / 13)
    assert found["overlap.tokens.cosine"] == pytest.approx(3 / 40**0.5)
    assert [found[f"negations.count.{part}"] for part in ("a", "b", "gap")] == [1, 2, 1]
    assert found["strings.original.lcs"] == pytest.approx(3 / 8)
    assert found["strings.original.length_gap"] == 3
    assert found["marked-words.negations.lowercase"] == 0
    assert found["marked-words.modals.lowercase"] == 1


def test_dependencies_tell_who_did_what(measure):
    found = measure("O tigre matou o homem.", "O homem matou o tigre.")
    assert found["overlap.lemmas.jaccard"] == 1
    assert found["dependencies.jaccard"] == pytest.approx(2 / 6)
    assert (found["chunks.noun.a"], found["chunks.verb.a"]) == (2, 1)


def test_entities_and_numbers(measure):
    found = measure("Ontem, Maria Silva marcou 14 golos em Lisboa.", "Ela marcou 15 golos.")
    counts = [found[f"entities.{kind}.gap"] for kind in ("person", "place", "time", "number")]
    assert counts == [1, 1, 1, 0]
    assert found["numbers.original.agreement"] == 0
    assert measure("Marcou 14 golos", "marcou 14 golos")["numbers.lowercase.agreement"] == 1


def test_the_network_credits_synonyms_and_hypernyms(measure):
    found = measure("O carro parou.", "O automóvel parou.")
    assert found["plus.jaccard"] == pytest.approx(2.75 / 4)
    assert found["relations.redun3.synonymy"] == pytest.approx(1 / 4)
    assert (found["substitutions.synonym"], found["substitutions.hypernym"]) == (1, 0)
    assert found["alignment.b.share"] > 0.8 > found["coverage.b.spelling_share"]
    assert found["tfidf.cosine"] < 0.7
    assert found["tfidf.cosine.substituted"] == pytest.approx(1)
    assert found["pca.distance.substituted"] == pytest.approx(0)


def test_representations_forgive_spelling(measure):
    found = measure("A pharmacia abriu", "a farmácia abriu")
    assert found["terms.original.jaccard"] < found["terms.lowercase.jaccard"] < 1
    assert found["terms.metaphone.jaccard"] == 1
    assert measure("17", "18")["terms.metaphone.jaccard"] == 0
    assert measure("presidente", "presidenta")["soft-tfidf.original"] == pytest.approx(0.96)


def test_coverage_has_a_direction(measure):
    found = measure("Um cão castanho corre pela praia", "Um cão corre")
    assert found["coverage.b.stem_share"] == 1 > found["coverage.a.stem_share"]
    assert found["translation.stems.rouge_n"] == 1


def test_character_ngrams_agree_with_scikit_learn(data):
    texts = [" ".join(text.split()) for pair in data.pairs for text in pair]
    space = CountVectorizer(analyzer="char_wb", ngram_range=(1, 3), binary=True, max_df=0.5)
    table = space.fit(set(texts)).transform(texts)
    found = sts.PairFeatures("ngrams", keep="ngrams.ng2").fit_transform(data.pairs)
    np.testing.assert_allclose(found[:, 0], 1 - paired_cosine_distances(table[::2], table[1::2]))


def test_the_inesc_id_set_has_the_papers_96_features(data, vectors_file):
    table = sts.PairFeatures("inesc-id", vectors=vectors_file).fit_transform(iter(data.pairs))
    assert table.shape == (len(data), 96)


def test_odd_texts_give_numbers(everything):
    texts = ["?!", "o", "😀", "日本語", "7", "a\n\nb\0", "İ ǅ", "não " * 300, "zzzz qqqq"]
    pairs = [(a, b) for a in texts for b in texts]
    table = everything.transform(pairs)
    assert np.isfinite(table).all()
    np.testing.assert_allclose(table[11], everything.transform(pairs[11:12])[0])


def test_each_sentence_is_parsed_once(monkeypatch, tiny_kb):
    parsed, read = [], analysis._read_parse
    monkeypatch.setattr(analysis, "_read_parse", lambda doc: parsed.append(doc.text) or read(doc))
    a, b, c = "Frase única um.", "Frase única dois.", "Frase única três."
    features = sts.PairFeatures(kb=tiny_kb)
    features.fit_transform([(a, b), (b, a), (a, c)])
    features.transform([(c, b)])
    assert sorted(parsed) == sorted([a, b, c])


def test_it_is_a_scikit_learn_transformer(data):
    frame = pd.DataFrame(data.pairs, columns=["a", "b"], index=range(5, 5 + len(data)))
    features = sts.PairFeatures(["tfidf", "embeddings"])
    scores = cross_val_predict(make_pipeline(features, Ridge()), frame, data.scores, cv=3)
    assert np.corrcoef(scores, data.scores)[0, 1] > 0.3
    fitted = clone(features).set_output(transform="pandas").fit(frame)
    table = pickle.loads(pickle.dumps(fitted)).transform(frame)
    assert list(table.columns) == ["tfidf.cosine", "embeddings.cosine"]
    assert table.index.equals(frame.index)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"families": "colour"}, "unknown feature family 'colour'"),
        ({"families": "plus", "graph": "nowhere"}, "need the graph 'nowhere'.*lkb build"),
        ({"families": "tfidf", "keep": "nothing.*"}, "no feature matches"),
        ({"families": "tfidf", "substitution": "all"}, "none, synonyms or both"),
    ],
)
def test_wrong_settings_are_named(settings, message, data, tiny_kb):
    with pytest.raises(InputError, match=message):
        sts.PairFeatures(kb=tiny_kb, **settings).fit(data.pairs)


def test_a_text_past_the_limit_is_refused(everything):
    with pytest.raises(LimitError, match=r"pairs\[0\].*10,000"):
        everything.transform([("a " * 5001, "b")])


@pytest.mark.parametrize("family", ["chunks", "embeddings", "strings"])
def test_a_missing_spacy_model_gives_the_command(family, data, monkeypatch):
    monkeypatch.setattr(language, "SPACY_MODEL", "pt_absent_md")
    with pytest.raises(ModelError, match="python -m spacy download pt_absent_md"):
        sts.PairFeatures(family).fit(data.pairs)


def test_every_family_is_documented():
    page = (ROOT / "docs" / "papers.md").read_text(encoding="utf-8")
    assert [name for name in FAMILIES if f"| `{name}` |" not in page] == []
