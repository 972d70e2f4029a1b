"""Sentence similarity and entailment for Portuguese."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sts.augmentation import augment as augment
    from sts.batch.frames import score_frame as score_frame
    from sts.datasets.labelled_files import read_labelled as read_labelled
    from sts.datasets.labelled_pairs import LabelledPairs as LabelledPairs
    from sts.evaluation.run import evaluate as evaluate
    from sts.models.checking import check as check
    from sts.models.checking import check_all as check_all
    from sts.models.loading import load as load
    from sts.models.overlap.measures import cosine_plus as cosine_plus
    from sts.models.overlap.measures import jaccard_plus as jaccard_plus
    from sts.models.overlap.relation_counts import relation_counts as relation_counts
    from sts.models.overlap.substitution import substitute as substitute
    from sts.models.scorer import Scorer as Scorer
    from sts.models.shipped.embedder import embed as embed
    from sts.models.training import train as train
    from sts.papers.pair_features import PairFeatures as PairFeatures
    from sts.results import Check as Check
    from sts.results import Entailment as Entailment
    from sts.results import Explanation as Explanation
    from sts.search.calibration import calibrate as calibrate
    from sts.search.duplicates import dedupe as dedupe
    from sts.search.index import Index as Index
    from sts.search.joining import join as join
    from sts.search.rows import Hit as Hit

# Each name is imported on first use, so that `import sts` and the command line start at once.
_MODULES = {
    "Check": "results",
    "Entailment": "results",
    "Explanation": "results",
    "Hit": "search.rows",
    "Index": "search.index",
    "LabelledPairs": "datasets.labelled_pairs",
    "PairFeatures": "papers.pair_features",
    "Scorer": "models.scorer",
    "augment": "augmentation",
    "calibrate": "search.calibration",
    "check": "models.checking",
    "check_all": "models.checking",
    "cosine_plus": "models.overlap.measures",
    "dedupe": "search.duplicates",
    "embed": "models.shipped.embedder",
    "evaluate": "evaluation.run",
    "jaccard_plus": "models.overlap.measures",
    "join": "search.joining",
    "load": "models.loading",
    "read_labelled": "datasets.labelled_files",
    "relation_counts": "models.overlap.relation_counts",
    "score_frame": "batch.frames",
    "substitute": "models.overlap.substitution",
    "train": "models.training",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'sts' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"sts.{_MODULES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
