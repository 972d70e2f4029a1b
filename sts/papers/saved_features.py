"""Fitted features in a model's folder. The folder holds every resource but spaCy's model."""

import json
from pathlib import Path
from typing import Any

from lkb import KnowledgeBase
from lkb.errors import ModelError
from sts.arrays import read_arrays, write_arrays
from sts.papers.catalogue import FAMILIES
from sts.papers.family import Resources
from sts.papers.pair_features import PairFeatures
from sts.papers.resources.frequencies import Frequencies
from sts.papers.resources.language import spacy_model
from sts.papers.resources.vectors import SpacyVectors, Vectors

_WORDS, _VECTORS = "words.json", "vectors.safetensors"
_GRAPH_SETTINGS = ("graph", "relation_graphs", "substitution", "substitution_graphs")


def save_features(features: PairFeatures, folder: Path) -> dict[str, Any]:
    """Write the large parts, and return the rest for the manifest."""
    resources = features.resources_
    words: dict[str, Any] = {"frequencies": resources.frequencies, "clusters": resources.clusters}
    if features.needs("vectors") and not isinstance(resources.vectors, SpacyVectors):
        words["vectors"] = list(resources.vectors.words())
        write_arrays(folder, {"vectors": resources.vectors.matrix}, _VECTORS)
    (folder / _WORDS).write_text(json.dumps(words, ensure_ascii=False), encoding="utf-8")
    return {
        "families": features.families_,
        "columns": features.columns_,
        **{name: getattr(resources, name) for name in _GRAPH_SETTINGS},
    }


def load_features(record: dict[str, Any], folder: Path, kb: KnowledgeBase | None) -> PairFeatures:
    if unknown := [name for name in record["families"] if name not in FAMILIES]:
        raise ModelError(f"{folder} uses the features {unknown[0]!r}, which need a newer lkb-pt")
    words = json.loads((folder / _WORDS).read_bytes())
    graphs = {name: record[name] for name in _GRAPH_SETTINGS}
    features = PairFeatures(record["families"], keep=record["columns"], kb=kb, **graphs)
    features.families_ = record["families"]
    features.resources_ = resources = Resources(kb, **graphs, clusters=words["clusters"])
    features.choose_columns()
    for family in features.families_:
        for space in FAMILIES[family].counted:
            resources.frequencies[space] = Frequencies(*words["frequencies"][space])
    if features.needs("parse"):
        spacy_model()
    if "vectors" in words:
        resources.vectors = Vectors(words["vectors"], read_arrays(folder, _VECTORS)["vectors"])
    elif features.needs("vectors"):
        resources.vectors = SpacyVectors()
    return features
