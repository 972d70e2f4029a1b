"""The scikit-learn transformer from pairs of sentences to a table of named features."""

import fnmatch
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, Self, get_args

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from lkb.errors import InputError
from lkb.paths import StrPath
from sts.alignment.stems import DEFAULT_GRAPH
from sts.arrays import Array, Floats
from sts.datasets.checks import Pair, checked_pairs
from sts.network import Network
from sts.papers.analysis import SENTENCES_KEPT, known_sentences, parse_all
from sts.papers.catalogue import FAMILIES, as_names, family_names
from sts.papers.family import Batch, Family, Resources, SubstitutionLevel
from sts.papers.resources.clusters import induce_clusters, read_brown_paths
from sts.papers.resources.frequencies import Frequencies
from sts.papers.resources.language import spacy_model
from sts.papers.resources.vectors import Vectors, open_vectors
from sts.progress import progress_bar

# Several measures take time in the square of a text's length.
MAX_CHARACTERS = 10_000
SUBSTITUTED = ".substituted"
_PAIRS_AT_ONCE = 500
# None is one of the papers' graphs: a lexical source, or the votes of several.
_NOT_COUNTED = ("all", "varieties", "core")


def family_of(column: str) -> str:
    return column.partition(".")[0]


class PairFeatures(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turns a list, array or DataFrame of (a, b) into features named family.feature.

    `families` are names of families or of the sets asapp, hybrid, inesc-id and all. `keep` narrows
    them to some columns, by name or pattern. `fit` loads what they need and counts document
    frequencies; it uses no labels. docs/papers.md describes the families and the other settings.
    """

    def __init__(
        self,
        families: str | Sequence[str] = "asapp",
        *,
        keep: str | Sequence[str] = (),
        kb: Network = None,
        graph: str = DEFAULT_GRAPH,
        relation_graphs: str | Sequence[str] | None = None,
        substitution: SubstitutionLevel | None = None,
        substitution_graphs: str | Sequence[str] = ("tep", "pulo"),
        vectors: Vectors | StrPath | None = None,
        clusters: StrPath | None = None,
        random_state: int = 0,
        show_progress: bool = False,
    ) -> None:
        self.families = families
        self.keep = keep
        self.kb = kb
        self.graph = graph
        self.relation_graphs = relation_graphs
        self.substitution = substitution
        self.substitution_graphs = substitution_graphs
        self.vectors = vectors
        self.clusters = clusters
        self.random_state = random_state
        self.show_progress = show_progress

    def fit(self, X: Iterable[Any], y: object = None) -> Self:
        """Load what the features need, and count document frequencies."""
        if not (pairs := checked_pairs(X, MAX_CHARACTERS)):
            raise InputError("features need at least one pair to be fitted on")
        self.families_ = family_names(self.families)
        self.resources_ = self._chosen_graphs()
        self.choose_columns()
        self._check_graphs()
        self._open_resources()
        texts = sorted({text for pair in pairs for text in pair})
        # A sample bounds the memory, and the size of the saved model.
        sample = np.random.default_rng(self.random_state).permutation(len(texts))[:SENTENCES_KEPT]
        sentences = [known_sentences[texts[index]] for index in sample]
        spaces = {key: terms for each in self._chosen() for key, terms in each.counted.items()}
        for key, terms in spaces.items():
            self.resources_.frequencies[key] = Frequencies.of(map(terms, sentences))
        return self

    def transform(self, X: Iterable[Any]) -> Floats:
        """Return a row of features for each pair."""
        check_is_fitted(self)
        pairs = checked_pairs(X, MAX_CHARACTERS)
        table = np.empty((len(pairs), len(self.columns_)))
        with progress_bar("Features", len(pairs), self.show_progress) as advance:
            for start in range(0, len(pairs), _PAIRS_AT_ONCE):
                batch = pairs[start : start + _PAIRS_AT_ONCE]
                table[start : start + _PAIRS_AT_ONCE] = self.measure(batch)
                advance(len(batch))
        return table

    def fit_transform(self, X: Iterable[Any], y: object = None) -> Floats:
        # An iterator is good for one pass. A DataFrame stays one, as the output takes its index.
        pairs = list(X) if isinstance(X, Iterator) else X
        return self.fit(pairs).transform(pairs)

    def measure(self, pairs: Sequence[Pair]) -> Floats:
        """As `transform`, for one batch of checked pairs."""
        sentences = [(known_sentences[a], known_sentences[b]) for a, b in pairs]
        if self.needs("parse"):
            parse_all(sentence for pair in sentences for sentence in pair)
        blocks = list(self._blocks(Batch(sentences, self.resources_)))
        table: Floats = np.hstack(blocks)[:, self.positions_]
        return table

    def get_feature_names_out(self, input_features: object = None) -> Array:
        """Return the columns' names."""
        check_is_fitted(self)
        return np.array(self.columns_, dtype=object)

    def choose_columns(self) -> None:
        """Name the columns that `keep` leaves, and drop the families that have none."""
        patterns = as_names(self.keep) or ["*"]
        named = {family: self._columns_of(family) for family in self.families_}
        kept: set[str] = set()
        for pattern in patterns:
            if not (matches := fnmatch.filter(chain(*named.values()), pattern)):
                raise InputError(f"no feature matches {pattern!r}; `sts features` shows the names")
            kept.update(matches)
        self.families_ = [family for family, names in named.items() if kept.intersection(names)]
        measured = [name for family in self.families_ for name in named[family]]
        self.positions_ = [position for position, name in enumerate(measured) if name in kept]
        self.columns_ = [measured[position] for position in self.positions_]

    def needs(self, resource: str) -> bool:
        return any(resource in family.needs for family in self._chosen())

    def graphs(self) -> tuple[str, ...]:
        """Return the graphs of the network that the features read."""
        graphs = [graph for family in self._chosen() for graph in family.graphs(self.resources_)]
        if any(map(self._substitutes, self._chosen())):
            graphs += self.resources_.substitution_graphs
        return tuple(dict.fromkeys(graphs))

    def _chosen(self) -> list[Family]:
        return [FAMILIES[name] for name in self.families_]

    def _columns_of(self, name: str) -> list[str]:
        family = FAMILIES[name]
        columns = family.columns(self.resources_) if callable(family.columns) else family.columns
        endings = ("", SUBSTITUTED) if self._substitutes(family) else ("",)
        return [f"{name}.{column}{ending}" for ending in endings for column in columns]

    def _substitutes(self, family: Family) -> bool:
        return family.after_substitution and self.resources_.substitution != "none"

    def _blocks(self, batch: Batch) -> Iterator[Floats]:
        for family in self._chosen():
            block = family.measure(batch)
            yield block
            if self._substitutes(family):
                block = block.copy()
                if changed := [row for row, (_, made) in enumerate(batch.substitutions) if made]:
                    rewritten = [batch.substitutions[row][0] for row in changed]
                    block[changed] = family.measure(Batch(rewritten, self.resources_))
                yield block

    def _chosen_graphs(self) -> Resources:
        level = self.substitution or ("both" if "substitutions" in self.families_ else "none")
        if level not in get_args(SubstitutionLevel):
            raise InputError(f"substitution is none, synonyms or both, not {level!r}")
        if not (substitution_graphs := as_names(self.substitution_graphs)):
            raise InputError("name at least one graph for substitution")
        resources = Resources(
            self.kb, self.graph, as_names(self.relation_graphs or ()), level, substitution_graphs
        )
        if "relations" in self.families_ and not self.relation_graphs:
            resources.relation_graphs = [g for g in resources.kb.graphs if g not in _NOT_COUNTED]
        return resources

    def _check_graphs(self) -> None:
        for graph in self.graphs():
            if graph not in (present := self.resources_.kb.graphs):
                raise InputError(
                    f"the features need the graph {graph!r}, and the database has only "
                    f"{', '.join(present)}. Run `lkb build` with that source, or choose another "
                    "with --graph, --relation-graphs or --substitution-graphs"
                )

    def _open_resources(self) -> None:
        resources, induced = self.resources_, self.needs("clusters") and self.clusters is None
        if self.needs("parse"):
            spacy_model()
        if self.needs("vectors"):
            resources.vectors = open_vectors(self.vectors)
        if induced:
            vectors = resources.vectors if self.needs("vectors") else open_vectors(self.vectors)
            resources.clusters = induce_clusters(vectors, self.random_state)
        elif self.needs("clusters") and self.clusters is not None:
            resources.clusters = read_brown_paths(self.clusters)
