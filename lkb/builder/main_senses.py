"""Signs that a relation is about a word's main sense, from the wordnets and the dictionary."""

import re
from collections.abc import Iterator, Mapping

import numpy as np
from scipy import sparse

from lkb.builder.network import Network
from lkb.builder.vocabulary import Vocabulary
from lkb.relations import HYPERNYM, HYPONYM, SYNONYM
from lkb.sources.catalogue import WORDNET
from lkb.sources.harvest import Harvest

_SHARE_OF_NEXT_LEVEL = 0.8
_LEVELS = 8
_DEFINING_WORDS = 8
_WORD = re.compile(r"[^\W\d_]+")


def _matrix(cells: list[tuple[int, int, float]], rows: int, columns: int) -> sparse.csr_array:
    row, column, value = np.array(cells, float).reshape(-1, 3).T
    places = row.astype(np.int32), column.astype(np.int32)
    return sparse.csr_array((value.astype(np.float32), places), (rows, columns))


def _wordnet_signs(
    network: Network, vocabulary: Vocabulary, harvests: Mapping[str, Harvest]
) -> Iterator[tuple[str, np.ndarray]]:
    wordnet = harvests.get(WORDNET, Harvest())
    number = {synset.key: place for place, synset in enumerate(wordnet.synsets)}
    members = []
    for name, harvest in harvests.items():
        ids = vocabulary.ids[name].tolist()
        for synset in harvest.synsets:
            if synset.key in number:
                members += [(ids[member], number[synset.key], 1.0) for member in synset.members]
    # A sense that several wordnets give a word is likelier its main one. Each row sums to 1.
    senses = _matrix(members, len(vocabulary.words), len(number)).power(2)
    senses.data /= np.repeat(senses.sum(axis=1), np.diff(senses.indptr))
    upward = [
        (number[a], number[b], _SHARE_OF_NEXT_LEVEL)
        for a, code, b in wordnet.synset_links
        if code == HYPERNYM and a in number and b in number
    ]
    parents = _matrix(upward, len(number), len(number))
    above = level = senses @ parents
    for _ in range(_LEVELS):
        level = level @ parents
        above = above + level

    def overlap(reached: sparse.csr_array, code: int) -> np.ndarray:
        places, values = np.flatnonzero(network.relation == code), np.zeros(len(network.word))
        shared = reached[network.word[places]] * senses[network.target[places]].sqrt()
        values[places] = np.sqrt(shared.sum(axis=1))
        return values

    yield "in a main synset", overlap(senses, SYNONYM)
    ancestor = overlap(above, HYPERNYM)
    yield (
        "above or below a main synset",
        ancestor + ancestor[network.mirror] * (network.relation == HYPONYM),
    )


def _in_first_definition(
    network: Network, vocabulary: Vocabulary, harvests: Mapping[str, Harvest]
) -> np.ndarray:
    first: dict[int, str] = {}
    for name, harvest in harvests.items():
        ids = vocabulary.ids[name].tolist()
        for definition in harvest.definitions:
            first.setdefault(ids[definition.word], definition.text)
    known = vocabulary.spellings
    mentions = [
        word << 28 | known[form]
        for word, text in first.items()
        for form in _WORD.findall(text[:80].lower())[:_DEFINING_WORDS]
        if form in known
    ]
    return np.isin(network.word.astype(np.int64) << 28 | network.target, mentions)


def main_sense_signs(
    network: Network, vocabulary: Vocabulary, harvests: Mapping[str, Harvest]
) -> Iterator[tuple[str, np.ndarray]]:
    yield from _wordnet_signs(network, vocabulary, harvests)
    defining = _in_first_definition(network, vocabulary, harvests)
    yield "defines the word", defining
    yield "defined by the word", defining[network.mirror]
