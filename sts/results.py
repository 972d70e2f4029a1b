"""What scorers return. Field names are also the keys in JSON."""

from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    import numpy as np

LOWEST, HIGHEST = 1.0, 5.0
LABELS = ("none", "entailment", "paraphrase")
NONE, ENTAILMENT, PARAPHRASE = range(3)


class Predictions(NamedTuple):
    """A batch's answers, in the order of its pairs."""

    scores: "np.ndarray"
    """From 1 to 5."""
    probabilities: "np.ndarray | None" = None
    """A column for each of LABELS. A two-way model leaves the last at 0."""

    def labels(self) -> list[str] | list[None]:
        if self.probabilities is None:
            return [None] * len(self.scores)
        return [LABELS[code] for code in self.probabilities.argmax(axis=1).tolist()]


class Entailment(NamedTuple):
    """Whether the premise implies the hypothesis. In a paraphrase each implies the other."""

    label: str
    probabilities: dict[str, float]


class WordLink(NamedTuple):
    """Words of the first and second text that were matched. Spans are offsets in characters."""

    a: str
    b: str
    relation: str
    """`same`, `stem`, a relation of the network as in `related(a, relation)`, or other evidence."""
    weight: float
    """How much the match counts, from 0 to 1."""
    votes: int = 0
    sources: tuple[str, ...] = ()
    span_a: tuple[int, int] | None = None
    span_b: tuple[int, int] | None = None
    via: str | None = None
    """The word between them, when they are two steps apart."""


class Factor(NamedTuple):
    """Something that moved the score, by `effect` points on the scale of 1 to 5."""

    name: str
    effect: float
    detail: str = ""


class Reasons(NamedTuple):
    """The part of an explanation that each system works out in its own way."""

    links: list[WordLink]
    unmatched_a: list[str]
    unmatched_b: list[str]
    factors: list[Factor]


class Explanation(NamedTuple):
    a: str
    b: str
    score: float
    entailment: Entailment | None
    links: list[WordLink]
    unmatched_a: list[str]
    unmatched_b: list[str]
    factors: list[Factor]

    def as_dict(self) -> dict[str, Any]:
        """Return the JSON of `sts explain`."""
        return self._asdict() | {
            "entailment": self.entailment.label if self.entailment else None,
            "probabilities": self.entailment.probabilities if self.entailment else None,
            "links": [link._asdict() for link in self.links],
            "factors": [factor._asdict() for factor in self.factors],
        }
