"""The signs that an answer is right and useful, each as one number for every answer."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from lkb import pos
from lkb.builder.main_senses import main_sense_signs
from lkb.builder.network import Network
from lkb.builder.triangles import SUPPORTS, supports
from lkb.builder.vocabulary import Vocabulary
from lkb.builder.word_vectors import usage_signs
from lkb.kernels import compiled
from lkb.morphology.lists import stop_words
from lkb.morphology.normal_form import unaccented
from lkb.relations import ANTONYM, HYPERNYM, HYPONYM, SYNONYM
from lkb.sources.catalogue import Source
from lkb.sources.harvest import Harvest

Signs = Iterator[tuple[str, np.ndarray]]


def _attestation(network: Network, votes: np.ndarray, sources: Sequence[Source]) -> Signs:
    yield "votes", np.log(votes)
    reliability = np.zeros(len(votes), np.float32)
    for bit, source in enumerate(sources):
        attests = network.sources >> bit & 1 == 1
        reliability += attests * np.float32(source.reliability)
        yield f"from {source.name}", attests
    yield "reliability", np.log1p(reliability)


def _contradictions(network: Network, votes: np.ndarray) -> Signs:
    new_pair = (np.diff(network.word, prepend=-1) != 0) | (np.diff(network.target, prepend=-1) != 0)
    pair = np.cumsum(new_pair) - 1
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


def _commonness(network: Network, vocabulary: Vocabulary) -> Signs:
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


def _word_classes(network: Network) -> Signs:
    by_pos = network.votes_by_pos.astype(np.float32)
    share = np.full((len(by_pos), 16), 0.7, np.float32)
    share[:, list(pos.NAMES)] = by_pos[:, :-1] / np.maximum(by_pos[:, :-1].max(axis=1), 1)[:, None]
    own_share = share[network.word, network.own_pos >> 4]
    yield "word's usual class", own_share
    yield "answer's usual class", own_share[network.mirror]
    yield "answer's many relations", np.log1p(by_pos[:, -1])[network.target] / 3


def _neighbourhood(network: Network, votes: np.ndarray) -> Signs:
    size = np.bincount(network.list_number)[network.list_number]
    rank = network.share_of_best(votes)
    yield "share of the best votes", rank
    yield "share of the best votes, seen back", rank[network.mirror]
    yield "many answers", np.log(size) / 3
    yield "many answers, seen back", np.log(size[network.mirror]) / 3

    weight = votes**1.5
    length = np.sqrt(np.bincount(network.word, weight**2)).astype(np.float32)
    scale = length[network.word] * length[network.target]
    sums = compiled(supports)(network.starts, network.target, network.relation, weight)
    for name, walks in zip(SUPPORTS, sums.T, strict=True):
        yield name, 2 * np.sqrt(walks / scale)
        yield f"{name}, share of the best", np.sqrt(network.share_of_best(walks))


def signs(
    network: Network,
    vocabulary: Vocabulary,
    harvests: Mapping[str, Harvest],
    sources: Sequence[Source],
) -> Signs:
    """Yield each sign by name, scaled to about the range 0 to 1."""
    votes = np.maximum(network.votes, 1).astype(np.float32)
    yield "base", np.ones(len(votes), np.float32)
    yield from _attestation(network, votes, sources)
    yield from _contradictions(network, votes)
    yield from _commonness(network, vocabulary)
    yield from _word_classes(network)
    yield from _neighbourhood(network, votes)
    yield from usage_signs(network, vocabulary.words)
    yield from main_sense_signs(network, vocabulary, harvests)
