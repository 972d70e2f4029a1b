"""What a reader takes from one source, before spellings are unified and votes are counted."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

ATTESTATION = np.dtype(
    [
        ("a", np.int32),
        ("relation", np.uint8),
        ("b", np.int32),
        ("pos_a", np.uint8),
        ("pos_b", np.uint8),
        ("count", np.uint8),
    ]
)
"""One row says (words[a], relation, words[b]), in either direction and possibly repeated.

`count` is how many resources the source says attest it: 1, except in PT-LKB.
"""


class Synset(NamedTuple):
    """Words that share a sense. In aligned wordnets `key` is WordNet 3.0's, as in 02084071-n."""

    key: str
    pos: int
    members: tuple[int, ...]
    """Indexes into the parsed source's words."""
    weights: tuple[float, ...] = ()
    """The source's confidence in each member, from 0 to 1; empty when it gives none."""
    definition: str | None = None
    english: tuple[str, ...] = ()
    """Princeton WordNet's own words for it."""


class Definition(NamedTuple):
    word: int
    pos: int
    text: str


@dataclass
class ParsedSource:
    words: list[str] = field(default_factory=list)
    """As the source writes them, in NFC, with single spaces in multiwords. No repeats."""
    attestations: np.ndarray = field(default_factory=lambda: np.empty(0, ATTESTATION))
    """Every word-to-word relation, also those that synsets and their links imply."""
    synsets: list[Synset] = field(default_factory=list)
    synset_links: list[tuple[str, int, str]] = field(default_factory=list)
    """(key, relation, key)."""
    definitions: list[Definition] = field(default_factory=list)
    """In the source's order, so a word's main sense comes first."""
    labels: list[tuple[int, str]] = field(default_factory=list)
    """(word, label), where the source marks a whole word: archaic, obscene, pt-PT or pt-BR."""
    interlingual: dict[str, str] = field(default_factory=dict)
    """The ILI id of each synset that takes its relations from WordNet 3.0, by key."""
    rows_read: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    """How many rows were left out, by reason."""
