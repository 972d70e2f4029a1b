"""The feature families by name, and the sets of them that each paper uses."""

import pkgutil
from collections.abc import Iterable
from importlib import import_module

from lkb.errors import InputError
from sts.papers import features
from sts.papers.family import Family

_MODULES = {
    module.name.replace("_", "-"): import_module(f"{features.__name__}.{module.name}")
    for module in pkgutil.iter_modules(features.__path__)
}
FAMILIES: dict[str, Family] = {name: module.family for name, module in _MODULES.items()}
DESCRIPTIONS = {name: module.__doc__ or "" for name, module in _MODULES.items()}

SETS = {
    "asapp": (
        *("overlap", "negations"),  # lexical
        *("chunks", "dependencies"),  # syntactic
        *("entities", "plus", "relations"),  # semantic
        *("ngrams", "embeddings", "weighted-embeddings"),  # distributional
    ),
    "hybrid": (
        *("substitutions", "antonyms"),  # attributes 1 to 3
        *("proportions", "size-penalty"),  # 4 to 7
        *("embeddings", "pca", "tfidf"),  # 8 to 10
    ),
    "inesc-id": (
        *("strings", "terms", "soft-tfidf"),  # string similarity
        "marked-words",  # entailment
        *("translation", "compression"),  # paraphrase
        "numbers",
    ),
    "all": tuple(FAMILIES),
}


def as_names(names: str | Iterable[str]) -> list[str]:
    """Return a list, or the names in a text with commas between them."""
    return [name.strip() for name in (names.split(",") if isinstance(names, str) else names)]


def _expanded(names: str | Iterable[str]) -> list[str]:
    found: list[str] = []
    for name in as_names(names):
        key = name.lower().replace("_", "-")
        if key not in SETS and key not in FAMILIES:
            raise InputError(
                f"unknown feature family {name!r}; use a set ({', '.join(SETS)}) "
                f"or any of: {', '.join(FAMILIES)}"
            )
        found += SETS.get(key, (key,))
    return found


def family_names(chosen: str | Iterable[str], without: str | Iterable[str] = ()) -> list[str]:
    """Return the families that these names of families and sets stand for, each once."""
    dropped = _expanded(without)
    names = [name for name in dict.fromkeys(_expanded(chosen)) if name not in dropped]
    if not names:
        raise InputError("no feature family is left; choose at least one")
    return names
