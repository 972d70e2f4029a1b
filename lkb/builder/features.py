"""The features that tell whether an answer is right, each as one number for every answer."""

import re
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from scipy import sparse

from lkb import pos
from lkb.builder.network import Network
from lkb.builder.vocabulary import Vocabulary
from lkb.builder.word_vectors import word_vectors
from lkb.kernels import compiled
from lkb.morphology.lists import stop_words
from lkb.morphology.normal_form import unaccented
from lkb.relations import ANTONYM, HYPERNYM, HYPONYM, SYNONYM
from lkb.sources.catalogue import WORDNET, Source
from lkb.sources.parsed import ParsedSource

Features = Iterator[tuple[str, np.ndarray]]
_SHARE_OF_NEXT_LEVEL = 0.8
_LEVELS = 8
_DEFINING_WORDS = 8
_WORD = re.compile(r"[^\W\d_]+")
_SUPPORTS = ("shared neighbours", "held by synonyms", "answer's synonyms", "through a middle word")
_PAIRS_AT_A_TIME = 50_000


def _supports(
    starts: np.ndarray, target: np.ndarray, relation: np.ndarray, weight: np.ndarray
) -> np.ndarray:
    """Sum the two-step walks that end where each relation does, in the order of _SUPPORTS.

    A word's main sense is the one that most of its neighbours share, so its relations close the
    most triangles.
    """
    sums = np.zeros((len(target), len(_SUPPORTS)), np.float32)
    first_place = np.full(len(starts) - 1, -1, np.int32)
    for word in range(len(first_place)):
        start, end = starts[word], starts[word + 1]
        for place in range(end - 1, start - 1, -1):
            first_place[target[place]] = place
        for one in range(start, end):
            for two in range(starts[target[one]], starts[target[one] + 1]):
                place = first_place[target[two]]
                while 0 <= place < end and target[place] == target[two]:
                    walk, direct = weight[one] * weight[two], relation[place]
                    sums[place, 0] += walk
                    sums[place, 1] += walk * (relation[one] == SYNONYM and relation[two] == direct)
                    sums[place, 2] += walk * (relation[one] == direct and relation[two] == SYNONYM)
                    sums[place, 3] += walk * (relation[one] == direct == relation[two])
                    place += 1
        for place in range(start, end):
            first_place[target[place]] = -1
    return sums


def _attestation(network: Network, votes: np.ndarray, sources: Sequence[Source]) -> Features:
    yield "votes", np.log(votes)
    reliability = np.zeros(len(votes), np.float32)
    for bit, source in enumerate(sources):
        attests = network.sources >> bit & 1 == 1
        reliability += attests * np.float32(source.reliability)
        yield f"from {source.name}", attests
    yield "reliability", np.log1p(reliability)


def _contradictions(network: Network, votes: np.ndarray) -> Features:
    pair = network.pair_number
    relation, is_other = network.relation, network.relation > HYPONYM

    def votes_as(chosen: np.ndarray) -> np.ndarray:
        summed: np.ndarray = np.bincount(pair, votes * chosen).astype(np.float32)[pair]
        return summed

    synonym, antonym, hypernym, hyponym = (
        votes_as(relation == code) for code in (SYNONYM, ANTONYM, HYPERNYM, HYPONYM)
    )
    against = np.select(
        [relation == code for code in (SYNONYM, ANTONYM, HYPERNYM, HYPONYM)],
        [antonym, synonym, hyponym + antonym, hypernym + antonym],
    )
    yield "contradicted", against / (against + votes)
    yield "outvoted", against > votes
    yield "also a synonym", (relation != SYNONYM) * synonym / (synonym + votes)
    in_hierarchy, elsewhere = np.maximum(hypernym, hyponym), ~np.isin(relation, (HYPERNYM, HYPONYM))
    yield "also above or below", elsewhere * in_hierarchy / (in_hierarchy + votes)
    yield "also related otherwise", np.log1p(votes_as(is_other) - votes * is_other)


def _commonness(network: Network, vocabulary: Vocabulary) -> Features:
    zipf = vocabulary.zipf.astype(np.float32)
    own, answer = zipf[network.word], zipf[network.target]
    yield "common", np.minimum(answer, 4) / 2
    yield "very common", np.clip(answer - 4, 0, 1)
    yield "too common", np.maximum(answer - 5, 0)
    yield "commoner than the word", np.clip(answer - own, 0, 2) / 2
    yield "rarer than the word", np.clip(own - answer, 0, 3) / 2

    words, stops = vocabulary.words, stop_words()
    yield "headword", vocabulary.headword[network.target]
    yield "phrase", np.array([" " in word for word in words])[network.target]
    yield "reflexive", np.array([word.endswith("-se") for word in words])[network.target]
    yield "stop word", np.array([word in stops or len(word) < 3 for word in words])[network.target]
    known = vocabulary.spellings
    plural = np.array([word.endswith("s") and word[:-1] in known for word in words])
    feminine = np.array([word.endswith("a") and word[:-1] + "o" in known for word in words])
    adjective = network.pos >> 4 == pos.ADJECTIVE
    yield "inflected", plural[network.target] | feminine[network.target] & adjective
    unaccented_twin = np.zeros(len(words), bool)
    for place, word in enumerate(words):
        if (twin := known.get(unaccented(word), -1)) > place:
            unaccented_twin[twin] = True
    yield "a commoner word without its accents", unaccented_twin[network.target]
    beginning = np.unique([word[:5] for word in words], return_inverse=True)[1]
    yield "same beginning", beginning[network.word] == beginning[network.target]

    opposites, prefixed = np.flatnonzero(network.relation == ANTONYM), np.zeros(len(own), bool)
    ends = zip(network.word[opposites].tolist(), network.target[opposites].tolist(), strict=True)
    prefixed[opposites] = [
        words[b].endswith(words[a]) or words[a].endswith(words[b]) for a, b in ends
    ]
    yield "opposite by a prefix", prefixed


def _word_classes(network: Network) -> Features:
    by_pos = network.votes_by_pos.astype(np.float32)
    share = np.full((len(by_pos), 16), 0.7, np.float32)
    share[:, list(pos.NAMES)] = by_pos[:, :-1] / np.maximum(by_pos[:, :-1].max(axis=1), 1)[:, None]
    own_share = share[network.word, network.own_pos >> 4]
    yield "word's usual class", own_share
    yield "answer's usual class", own_share[network.mirror]
    yield "answer's many relations", np.log1p(by_pos[:, -1])[network.target] / 3


def _neighbourhood(network: Network, votes: np.ndarray) -> Features:
    size = np.bincount(network.list_number)[network.list_number]
    rank = network.share_of_best(votes)
    yield "share of the best votes", rank
    yield "share of the best votes, seen back", rank[network.mirror]
    yield "many answers", np.log(size) / 3
    yield "many answers, seen back", np.log(size[network.mirror]) / 3

    weight = votes**1.5
    length = np.sqrt(np.bincount(network.word, weight**2)).astype(np.float32)
    scale = length[network.word] * length[network.target]
    sums = compiled(_supports)(network.starts, network.target, network.relation, weight)
    for name, walks in zip(_SUPPORTS, sums.T, strict=True):
        yield name, 2 * np.sqrt(walks / scale)
        yield f"{name}, share of the best", np.sqrt(network.share_of_best(walks))


def _usage(network: Network, words: Sequence[str]) -> Features:
    rows, vectors = word_vectors(words)
    a, b = rows[network.word], rows[network.target]
    known, cosine = (a > 0) & (b > 0), np.zeros(len(a), np.float32)
    for part in np.array_split(np.flatnonzero(known), len(a) // _PAIRS_AT_A_TIME + 1):
        cosine[part] = np.einsum("ij,ij->i", vectors[a[part]], vectors[b[part]])
    yield "both have vectors", known
    yield "alike in use", 2 * cosine
    yield "alike in use, share of the best", network.share_of_best(np.maximum(cosine, 0))


def _matrix(cells: list[tuple[int, int, float]], rows: int, columns: int) -> sparse.csr_array:
    row, column, value = np.array(cells, float).reshape(-1, 3).T
    places = row.astype(np.int32), column.astype(np.int32)
    return sparse.csr_array((value.astype(np.float32), places), (rows, columns))


def _main_synsets(
    network: Network, vocabulary: Vocabulary, parsed_sources: Mapping[str, ParsedSource]
) -> Features:
    wordnet = parsed_sources.get(WORDNET, ParsedSource())
    number = {synset.key: place for place, synset in enumerate(wordnet.synsets)}
    members = []
    for name, parsed in parsed_sources.items():
        ids = vocabulary.ids[name].tolist()
        for synset in parsed.synsets:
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
    network: Network, vocabulary: Vocabulary, parsed_sources: Mapping[str, ParsedSource]
) -> np.ndarray:
    first: dict[int, str] = {}
    for name, parsed in parsed_sources.items():
        ids = vocabulary.ids[name].tolist()
        for definition in parsed.definitions:
            first.setdefault(ids[definition.word], definition.text)
    known = vocabulary.spellings
    mentions = [
        word << 28 | known[form]
        for word, text in first.items()
        for form in _WORD.findall(text[:80].lower())[:_DEFINING_WORDS]
        if form in known
    ]
    return np.isin(network.word.astype(np.int64) << 28 | network.target, mentions)


def features(
    network: Network,
    vocabulary: Vocabulary,
    parsed_sources: Mapping[str, ParsedSource],
    sources: Sequence[Source],
) -> Features:
    """Yield each feature by name, scaled to about the range 0 to 1."""
    votes = np.maximum(network.votes, 1).astype(np.float32)
    yield "base", np.ones(len(votes), np.float32)
    yield from _attestation(network, votes, sources)
    yield from _contradictions(network, votes)
    yield from _commonness(network, vocabulary)
    yield from _word_classes(network)
    yield from _neighbourhood(network, votes)
    yield from _usage(network, vocabulary.words)
    yield from _main_synsets(network, vocabulary, parsed_sources)
    defining = _in_first_definition(network, vocabulary, parsed_sources)
    yield "defines the word", defining
    yield "defined by the word", defining[network.mirror]
