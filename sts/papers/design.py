"""The shape that the three systems share: features, then normalisation, then a learner."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, Literal

from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from lkb.errors import InputError
from sts.alignment.stems import DEFAULT_GRAPH
from sts.models.settings import setting
from sts.network import Network
from sts.papers.catalogue import family_names
from sts.papers.family import SubstitutionLevel
from sts.papers.pair_features import PairFeatures

Normalisation = Literal["min-max", "z-score"]


def normalisation_setting(default: Normalisation) -> Any:
    return setting(default, "How features are scaled.")


@dataclass(frozen=True)
class Design(ABC):
    """A system's settings, and the scikit-learn estimators that they describe."""

    features: tuple[str, ...] = setting((), "Families or sets. Default: the paper's, and ours.")
    without: tuple[str, ...] = setting((), "Families to leave out.")
    keep: tuple[str, ...] = setting((), "Only these columns, such as ngrams.ng2 or '*.stems.*'.")
    graph: str = setting(DEFAULT_GRAPH, "The graph for Jaccard+ and Cosine+.")
    relation_graphs: tuple[str, ...] = setting(
        (), "The graphs to count relations in. Default: each source, redun2 and redun3."
    )
    substitution: SubstitutionLevel | None = setting(  # noqa: RUF009
        None, "Substitute synonyms, or hypernyms too. Default: both in hybrid, else none."
    )
    substitution_graphs: tuple[str, ...] = setting(
        ("tep", "pulo"), "The graphs for substitution and antonyms."
    )
    vectors: str | None = setting(None, "A word2vec, GloVe or fastText file. Default: spaCy's.")
    clusters: str | None = setting(None, "A Brown paths file. Default: induced from the vectors.")
    normalisation: Normalisation = normalisation_setting("min-max")  # noqa: RUF009

    @abstractmethod
    def families(self) -> tuple[str, ...]:
        """Return the default feature families."""

    @abstractmethod
    def regressor(self, seed: int) -> Any:
        """Return the learner of similarity."""

    @abstractmethod
    def classifier(self, seed: int) -> Any:
        """Return the learner of entailment."""

    def extractor(self, kb: Network = None, seed: int = 0, progress: bool = False) -> PairFeatures:
        return PairFeatures(
            family_names(self.features or self.families(), self.without),
            keep=self.keep,
            kb=kb,
            graph=self.graph,
            relation_graphs=self.relation_graphs,
            substitution=self.substitution,
            substitution_graphs=self.substitution_graphs,
            vectors=self.vectors,
            clusters=self.clusters,
            random_state=seed,
            show_progress=progress,
        )

    def scalers(self) -> list[Any]:
        # Clipping keeps a text far longer than any in training from throwing a learner off.
        bounded = MinMaxScaler(clip=True)
        return [bounded, StandardScaler()] if self.normalisation == "z-score" else [bounded]

    def pipeline(self, task: str = "similarity", kb: Network = None, seed: int = 0) -> Pipeline:
        """Return the whole system for similarity or entailment, to be fitted on pairs."""
        if task not in ("similarity", "entailment"):
            raise InputError(f"the task is similarity or entailment, not {task!r}")
        learner = self.regressor(seed) if task == "similarity" else self.classifier(seed)
        return make_pipeline(self.extractor(kb, seed), *self.scalers(), learner)
