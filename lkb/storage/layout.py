"""Facts about the database format that the builder and the readers share."""

import struct
from typing import Any, NamedTuple

from lkb.records import maker

APPLICATION_ID = 0x4C4B4250  # "LKBP"
REVISION = "0003"

# Each source has one bit of a relation's `sources`. The last is kept for the user's edits.
MAX_SOURCES = 31
USER_BIT = 1 << MAX_SOURCES
USER_SOURCE = "user"

LABELS = {
    "archaic": 1,
    "obscene": 2,  # or only startling, if it is "delicate" too
    "pt-PT": 4,
    "pt-BR": 8,
    "core": 16,  # The core lexicon has an entry for it,
    "listed": 32,  # or names it anywhere.
    "delicate": 64,
    "misspelt": 128,
}
RUDE_MASK = LABELS["obscene"] | LABELS["delicate"]
VARIETY_MASK = LABELS["pt-PT"] | LABELS["pt-BR"]

# A reader looks for new files at most this often, as looking costs more than a cached answer.
# An edit waits as long before it returns, so every query that follows it sees it.
SECONDS_BETWEEN_CHECKS = 0.001

FULL_CONFIDENCE = 1000
# Answers below this are probably wrong, and stand in the table `doubtful`.
LIKELY = 500
# The confidence of slurs and the like, which no graph offers unasked.
WITHHELD = 1
WORD_SEPARATOR = "\t"

# An `Entry` in `analysis.entries`, less its word: id, zipf, the four pos_votes, votes, headword.
ENTRY = struct.Struct("<id5i?")


class Fact(NamedTuple):
    """One answer to a look-up, as packed in `answers.facts` and in the adjacency arrays.

    `pos` is the answer's and `own_pos` the looked-up word's. In each, the low four bits are all
    the attested parts of speech and the high four are the best attested one.
    """

    target: int
    sources: int
    confidence: int
    votes: int
    pos: int
    own_pos: int


new_fact = maker(Fact)
FACT_TYPES = dict(zip(Fact._fields, "iIHBBB", strict=True))
FACT = struct.Struct("<" + "".join(FACT_TYPES.values()))
packed_target = struct.Struct("<" + FACT_TYPES["target"]).pack
ARRAY_TYPES = {"starts": "<i", "relation": "B"} | {
    name: f"<{code}" for name, code in FACT_TYPES.items()
}


def answers_id(word: Any, relation: Any) -> Any:
    """Return the id of a row of `answers`, from two ints, or from arrays with `word` as int64."""
    return word << 8 | relation


def adjacency_key(word: Any, target: Any, relation: Any) -> Any:
    """Return what the adjacency arrays are sorted by, from ints or with `word` as int64."""
    return (word << 28 | target) << 8 | relation


class StoredSense(NamedTuple):
    """A row of `sense`, less its answers. Lists of words are tab-separated."""

    id: int
    pos: int
    members: str
    """The lemma first."""
    names: int
    """How many of the first members are so close that each can stand for the sense."""
    hypernyms: str | None
    definition: str | None
    definition_source: int | None
    offsets: str | None
    sources: int
    confidence: int
    example: str | None
    labels: str | None
    gender: str | None
    antonyms: str | None
    word_labels: str | None
    """A line for each word that has any: the word, then its labels."""
    parents: bytes
    """Packed as `PARENT`, the nearest first."""


INTERJECTION = 16
"""A part of speech that only senses have."""
PARENT = struct.Struct("<qIHB")
"""The id of a more general sense, the link's sources and confidence, and its relation."""
SENSE_ANSWER = struct.Struct("<I")


def sense_id(word: Any, number: Any) -> Any:
    """Senses count from 1. Number 0 stands for a word whose sense is in doubt."""
    return word << 8 | number
