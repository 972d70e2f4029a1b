"""The overlap of the numbers times that of the words around them, over three representations."""

from sts.papers.bags import jaccard
from sts.papers.family import Family, each_representation, grid
from sts.papers.representations import WRITTEN

_WINDOW = 2


def _numbers_and_context(terms: list[str]) -> tuple[list[str], list[str]]:
    places = [place for place, term in enumerate(terms) if term[:1].isdigit()]
    around = [term for at in places for term in terms[max(0, at - _WINDOW) : at + _WINDOW + 1]]
    return [terms[place] for place in places], [term for term in around if not term[:1].isdigit()]


def _measure(a: list[str], b: list[str]) -> list[float]:
    (numbers_a, around_a), (numbers_b, around_b) = map(_numbers_and_context, (a, b))
    return [jaccard(numbers_a, numbers_b, both_empty=1) * jaccard(around_a, around_b, both_empty=1)]


family = Family(grid(WRITTEN, ["agreement"]), each_representation(_measure, WRITTEN))
