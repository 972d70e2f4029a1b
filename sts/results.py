"""What scorers return. Field names are also the keys in JSON."""

from typing import TYPE_CHECKING, Any, NamedTuple, Self

from lkb.errors import ModelError

if TYPE_CHECKING:
    import numpy as np

LOWEST, HIGHEST = 1.0, 5.0
LABELS = ("none", "entailment", "paraphrase")
NONE, ENTAILMENT, PARAPHRASE = range(3)


class _Predictions(NamedTuple):
    scores: "np.ndarray"
    """From 1 to 5."""
    probabilities: "np.ndarray | None"
    """A column for each of LABELS. A two-way model leaves the last at 0."""


class Predictions(_Predictions):
    """A batch's answers, in the order of its pairs. It unpacks as scores and probabilities."""

    contradictions: "np.ndarray | None"
    """The probability of a contradiction, which is part of that of `none`, if the model tells."""

    def __new__(
        cls,
        scores: "np.ndarray",
        probabilities: "np.ndarray | None" = None,
        contradictions: "np.ndarray | None" = None,
    ) -> Self:
        self = super().__new__(cls, scores, probabilities)
        self.contradictions = contradictions
        return self

    def labels(self) -> list[str] | list[None]:
        if self.probabilities is None:
            return [None] * len(self.scores)
        return [LABELS[code] for code in self.probabilities.argmax(axis=1).tolist()]

    def relations(self) -> list[str] | list[None]:
        """Return paraphrase, entailment, neutral or contradiction for each pair."""
        if self.probabilities is None:
            return [None] * len(self.scores)
        return [entailment.relation for entailment in self.entailments()]

    def entailments(self) -> list["Entailment"]:
        if self.probabilities is None:
            raise ModelError(
                "this model was trained without entailment labels; use `fast` or `accurate`, "
                "or train it on a file with an entailment column"
            )
        unknown = [None] * len(self.scores)
        denied = unknown if self.contradictions is None else self.contradictions.tolist()
        return [
            Entailment(LABELS[row.index(max(row))], dict(zip(LABELS, row, strict=True)), chance)
            for row, chance in zip(self.probabilities.tolist(), denied, strict=True)
        ]


class _Entailment(NamedTuple):
    label: str
    """none, entailment or paraphrase."""
    probabilities: dict[str, float]


class Entailment(_Entailment):
    """Whether the premise implies the hypothesis. In a paraphrase each implies the other."""

    contradiction: float | None
    """The probability that they cannot both hold, if the model tells. It is part of `none`'s."""

    def __new__(
        cls, label: str, probabilities: dict[str, float], contradiction: float | None = None
    ) -> Self:
        self = super().__new__(cls, label, probabilities)
        self.contradiction = contradiction
        return self

    @property
    def relation(self) -> str:
        """paraphrase, entailment, neutral or contradiction."""
        if self.label != LABELS[NONE]:
            return self.label
        denied = 2 * (self.contradiction or 0) > self.probabilities[self.label]
        return "contradiction" if denied else "neutral"


class Check(NamedTuple):
    """What a source says of a claim."""

    claim: str
    verdict: str
    """supported, contradicted or unsupported."""
    evidence: str
    """The words of the source that show it or, for an unsupported claim, that come closest."""
    probabilities: dict[str, float]
    span: tuple[int, int]
    """Where the evidence is in the source."""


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

    @property
    def relation(self) -> str | None:
        return self.entailment.relation if self.entailment else None

    def as_dict(self) -> dict[str, Any]:
        """Return the JSON of `sts explain`."""
        return self._asdict() | {
            "entailment": self.entailment.label if self.entailment else None,
            "probabilities": self.entailment.probabilities if self.entailment else None,
            "relation": self.relation,
            "contradiction": self.entailment.contradiction if self.entailment else None,
            "links": [link._asdict() for link in self.links],
            "factors": [factor._asdict() for factor in self.factors],
        }
