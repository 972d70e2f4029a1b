"""PT-LKB's own format: `word RELATION word`, a tab, and how many resources attest it."""

from collections import Counter
from functools import cache
from typing import TextIO

from lkb.exports.selection import Selection
from lkb.pos import parse_pos
from lkb.relations import BY_CODE, BY_NAME, PAPEL_NAMES
from lkb.storage.layout import USER_SOURCE

_MOST_RESOURCES = 10
# Readers take Redun2 and Redun3 by the count, and the user's relations belong to every graph.
_USER_COUNT = 3


@cache
def _papel_name(relation: str, pos_a: str | None, pos_b: str | None) -> tuple[str, bool] | None:
    """Return the name that best fits the parts of speech, and whether it reads from b to a."""
    inverse, a, b = BY_CODE[BY_NAME[relation].inverse].name, parse_pos(pos_a), parse_pos(pos_b)
    best, best_fit = None, -1
    for name, meaning in PAPEL_NAMES.items():
        turned = meaning.relation != relation
        first, second = (b, a) if turned else (a, b)
        fit = (meaning.first_pos == first) + (meaning.second_pos == second)
        if meaning.relation in (relation, inverse) and fit > best_fit:
            best, best_fit = (name, turned), fit
    return best


def write_triples(selection: Selection, stream: TextIO) -> int:
    nameless: Counter[str] = Counter()
    written = 0
    for a, relation, b, pos_a, pos_b, votes, sources, _ in selection.classed_links():
        found = _papel_name(relation, pos_a, pos_b)
        if found is None:
            nameless[relation] += 1
            continue
        name, turned = found
        if turned:
            a, b = b, a
        count = min(max(votes, _USER_COUNT if USER_SOURCE in sources else 1), _MOST_RESOURCES)
        stream.write(f"{a.replace(' ', '_')} {name} {b.replace(' ', '_')}\t{count}\n")
        written += 1
    if nameless:
        listed = ", ".join(f"{name} ({count:,})" for name, count in nameless.most_common())
        selection.notes.append(f"Left out, as PT-LKB has no name for them: {listed}")
    return written
