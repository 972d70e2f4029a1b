"""Rows stay with their own data, and a model is not judged by pairs that it has learned."""

import pandas as pd
import pytest
from sklearn.compose import ColumnTransformer

import lkb
import sts
from sts.papers.experiments.study import Study
from sts.papers.pair_features import PairFeatures


def test_features_keep_the_index_of_a_shuffled_frame(data):
    frame = pd.DataFrame(data.pairs, columns=["a", "b"]).assign(n=range(len(data)))
    steps = [("pair", PairFeatures("negations"), ["a", "b"]), ("id", "passthrough", ["n"])]
    both = ColumnTransformer(steps).set_output(transform="pandas")
    shuffled = both.fit_transform(frame.sample(frac=1, random_state=0))
    assert shuffled.sort_index().equals(both.fit_transform(frame))


@pytest.fixture(scope="module")
def learned(shared_data):
    return sts.read_labelled(shared_data / "assin" / "assin-ptpt-train.xml")[:30]


def test_crossval_tests_a_shipped_model_only_on_new_pairs(learned, data):
    mixed, said = sts.LabelledPairs.join([learned, data]), []
    assert min(Study(mixed, "fast", say=said.append).tested) == len(learned)
    assert "trained on 30 of the 54" in said[0]
    assert len(Study(mixed, "hybrid").tested) == len(mixed)
    with pytest.raises(lkb.InputError, match="would overrate it"):
        len(
            Study(learned, "ensemble", {"portuguese": "none", "member": ["fast", "cosine+"]}).tested
        )


def test_stacking_does_not_trust_a_member_for_what_it_memorised(learned):
    with pytest.raises(lkb.InputError, match="stacking cannot judge it"):
        sts.train(learned, "ensemble", portuguese="none", member=["fast", "cosine+"], join="stack")
