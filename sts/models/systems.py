"""The systems that can be trained and loaded.

Each is a module with `train(data: LabelledPairs, options: TrainOptions) -> Scorer`,
`load(folder: Path, manifest: Manifest, kb) -> Scorer`, and a dataclass `Settings` if it has any.
`kb` is None only for a model whose manifest lists no graphs.
"""

from importlib import import_module
from types import ModuleType

from lkb.errors import InputError

SYSTEMS = {
    "accurate": "sts.models.shipped.accurate",
    "fast": "sts.models.shipped.model",
    "large": "sts.models.large.model",
    "jaccard+": "sts.models.overlap.system",
    "cosine+": "sts.models.overlap.system",
    "asapp": "sts.papers.asapp",
    "hybrid": "sts.papers.hybrid",
    "inesc-id": "sts.papers.inesc_id",
    "transformer": "sts.models.neural.transformer",
    "ensemble": "sts.models.neural.ensemble",
}
# The models that ship with the package, and their folders in data/models.
SHIPPED = {
    "accurate": "accurate",
    "fast": "fast",
    "large": "large",
    "jaccard+": "jaccard",
    "cosine+": "cosine",
}
DEFAULT_MODEL = "accurate"


def system_module(name: str) -> ModuleType:
    if name not in SYSTEMS:
        raise InputError(f"unknown system {name!r}; use one of: {', '.join(SYSTEMS)}")
    return import_module(SYSTEMS[name])
