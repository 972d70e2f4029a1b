"""Carries WordNet 3.0's links over to the Portuguese words of an aligned wordnet."""

import numpy as np

from lkb.morphology.normal_form import unaccented
from lkb.relations import BY_NAME
from lkb.sources.collector import word_pairs
from lkb.sources.harvest import Harvest

# These links say that one English word is formed from another. Between Portuguese synsets they
# hold only for words of one family: rapidamente is a manner of rápido, but depressa is not.
_DERIVATIONS = [BY_NAME[name].code for name in ("nominalisation-of", "manner-of")]
_STEM_LETTERS = 4


def project(wordnet: Harvest, aligned: Harvest) -> None:
    """Add to `aligned` the word relations that WordNet's links between its synsets imply."""
    place = {synset.key: position for position, synset in enumerate(aligned.synsets)}
    links = [
        (place[first], relation, place[second])
        for first, relation, second in wordnet.synset_links
        if first in place and second in place
    ]
    if absent := len(place.keys() - {synset.key for synset in wordnet.synsets}):
        aligned.skipped["links of a synset that WordNet 3.0 lacks"] += absent
    pairs = word_pairs(aligned.synsets, links)
    stems = np.array([unaccented(word.lower())[:_STEM_LETTERS] for word in aligned.words])
    unrelated = np.isin(pairs["relation"], _DERIVATIONS) & (stems[pairs["a"]] != stems[pairs["b"]])
    aligned.attestations = np.concatenate([aligned.attestations, pairs[~unrelated]])
