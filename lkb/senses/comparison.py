"""Where two senses meet in the hierarchy, and the classic measures of how near that is."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from lkb.pos import VERB
from lkb.senses.hierarchy import Hierarchy, Rung
from lkb.senses.meaning import Meaning

# The depths of WordNet 3.0's hierarchies, so that figures compare with other tools'.
_NOUN_DEPTH, _VERB_DEPTH = 19, 13


class Meeting(NamedTuple):
    """One rung as it is reached from each of two senses."""

    a: Meaning
    b: Meaning
    from_a: Rung
    from_b: Rung
    depth: int

    @property
    def steps(self) -> int:
        return self.from_a.steps + self.from_b.steps


def meetings(
    hierarchy: Hierarchy, firsts: Sequence[Meaning], seconds: Sequence[Meaning]
) -> Iterator[Meeting]:
    for a in firsts:
        for b in seconds:
            if a.pos == b.pos or not (a.pos and b.pos):
                above_b = hierarchy.above(b)
                for node, rung in hierarchy.above(a).items():
                    if node in above_b:
                        yield Meeting(a, b, rung, above_b[node], hierarchy.depth(rung))


def path(meeting: Meeting) -> float:
    return 1 / (1 + meeting.steps)


def wu_palmer(meeting: Meeting) -> float:
    return 2 * meeting.depth / (2 * meeting.depth + meeting.steps)


def leacock_chodorow(meeting: Meeting) -> float:
    depth = _VERB_DEPTH if meeting.a.pos == VERB else _NOUN_DEPTH
    return max(0.0, math.log(2 * depth / (1 + meeting.steps)))


MEASURES: dict[str, Callable[[Meeting], float]] = {
    "path": path,
    "wu-palmer": wu_palmer,
    "leacock-chodorow": leacock_chodorow,
}
