"""The overlap of capitalised, negative and modal words, over six representations."""

from collections.abc import Callable, Iterator

from lkb.text.tokens import NEGATIONS
from sts.papers.analysis import Sentence
from sts.papers.bags import jaccard
from sts.papers.family import Family, Resources, each_pair, grid
from sts.papers.representations import REPRESENTATIONS, represent

_MODALS = frozenset(
    {"podia", "poderia", "dever", "deve", "devia", "deverá", "deveria", "faria"}
    | {"possível", "possibilidade", "possa"}
)
_MARKS: dict[str, Callable[[str], bool]] = {
    "entities": lambda token: token != token.lower(),
    "negations": lambda token: token.lower() in NEGATIONS,
    "modals": lambda token: token.lower() in _MODALS,
}


def _measure(a: Sentence, b: Sentence, resources: Resources) -> Iterator[float]:
    for is_marked in _MARKS.values():
        first, second = list(filter(is_marked, a.tokens)), list(filter(is_marked, b.tokens))
        for name in REPRESENTATIONS:
            # Two sentences with no such word agree.
            yield first == second or jaccard(
                represent(first, name, resources.clusters),
                represent(second, name, resources.clusters),
            )


family = Family(grid(_MARKS, REPRESENTATIONS), each_pair(_measure), needs={"clusters"})
