"""What a feature family is, and what it is given to work on."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from operator import attrgetter
from typing import Literal, NamedTuple

import numpy as np

from lkb import KnowledgeBase
from lkb.memo import Memo
from sts.arrays import Floats
from sts.models.overlap.substitution import Substituter
from sts.network import Network, open_network
from sts.papers.analysis import Sentence, SentencePair
from sts.papers.representations import SEQUENCES, represent
from sts.papers.resources.clusters import Clusters
from sts.papers.resources.frequencies import Frequencies
from sts.papers.resources.vectors import Vectors
from sts.papers.sequences import as_letters

SubstitutionLevel = Literal["none", "synonyms", "both"]
Terms = Callable[[Sentence], Iterable[str]]


@dataclass
class Resources:
    """Everything besides the pair itself that a feature depends on."""

    network: Network
    graph: str
    relation_graphs: Sequence[str]
    substitution: SubstitutionLevel
    substitution_graphs: Sequence[str]
    frequencies: dict[str, Frequencies] = field(default_factory=dict)
    vectors: Vectors = field(default_factory=lambda: Vectors([], np.empty((0, 0))))
    clusters: Clusters = field(default_factory=dict)

    @property
    def kb(self) -> KnowledgeBase:
        return open_network(self.network)


class Batch:
    """Pairs of sentences, with the forms of them that several families share."""

    def __init__(self, pairs: Sequence[SentencePair], resources: Resources) -> None:
        self.pairs = pairs
        self.resources = resources
        self._terms: dict[str, list[tuple[list[str], list[str]]]] = {}

    def terms(self, representation: str) -> list[tuple[list[str], list[str]]]:
        if representation not in self._terms:
            how = representation, self.resources.clusters
            self._terms[representation] = [
                (represent(a.tokens, *how), represent(b.tokens, *how)) for a, b in self.pairs
            ]
        return self._terms[representation]

    @cached_property
    def letters(self) -> list[list[tuple[str, str]]]:
        """The pairs in each of SEQUENCES, with one character for each token."""
        return [[as_letters(*pair) for pair in self.terms(name)] for name in SEQUENCES]

    @cached_property
    def substitutions(self) -> list[tuple[SentencePair, list[str]]]:
        """Each pair after substitution, with the relation behind each replacement."""
        level, graphs = self.resources.substitution, self.resources.substitution_graphs
        if level == "none":
            return [(pair, []) for pair in self.pairs]
        substituter = Substituter(self.resources.kb, graphs, graphs if level == "both" else ())
        found = []
        for a, b in self.pairs:
            first, second, changes = substituter.on_words(a.words, b.words)
            pair = (Sentence(" ".join(first)), Sentence(" ".join(second))) if changes else (a, b)
            found.append((pair, [change.relation for change in changes]))
        return found


Measure = Callable[[Batch], Floats]


class Family(NamedTuple):
    columns: Sequence[str] | Callable[[Resources], Sequence[str]]
    measure: Measure
    """Gives a row for each pair of a batch, and a number for each column."""
    needs: Collection[Literal["parse", "vectors", "clusters"]] = ()
    counted: Mapping[str, Terms] = {}
    """The terms whose document frequencies it reads, by their key in `Resources.frequencies`."""
    graphs: Callable[[Resources], Sequence[str]] = lambda _resources: ()
    """The graphs of the network that it reads."""
    after_substitution: bool = False
    """Whether it is measured a second time on the substituted sentences."""


def grid(*names: Iterable[str]) -> list[str]:
    """Return a column name for each combination, as in stems.jaccard."""
    return [".".join(parts) for parts in product(*names)]


def counted(*forms: str) -> dict[str, Terms]:
    """Ask for the document frequencies of these attributes of a Sentence."""
    return {form: attrgetter(form) for form in forms}


def each_pair(measure: Callable[[Sentence, Sentence, Resources], Iterable[float]]) -> Measure:
    return lambda batch: np.array(
        [list(measure(a, b, batch.resources)) for a, b in batch.pairs], dtype=np.float64
    )


def each_representation(
    measure: Callable[[list[str], list[str]], list[float]], representations: Sequence[str]
) -> Measure:
    return lambda batch: np.hstack(
        [[measure(a, b) for a, b in batch.terms(name)] for name in representations]
    )


def each_sequence(measure: Callable[[str, str], list[float]]) -> Measure:
    """Apply a measure of sts.papers.sequences in each of SEQUENCES."""

    def on_batch(batch: Batch) -> Floats:
        # Most pairs come out as the same letters in several representations.
        measured = Memo[tuple[str, str], list[float]](lambda pair: measure(*pair))
        return np.hstack([[measured[pair] for pair in pairs] for pairs in batch.letters])

    return on_batch
