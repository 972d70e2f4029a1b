"""A sheet of search rules with their evidence, to be marked and given back to `lkb import`."""

from typing import Any

from lkb.exports.synonyms.rules import Rules
from lkb.io.tables.save import save_table
from lkb.paths import StrPath
from lkb.relations import BY_CODE

COLUMNS = (
    "keep", "query", "relation", "finds", "status", "sense", "example", "confidence", "votes",
    "sources",
)  # fmt: skip
# Rules that fall short by this much are offered too, where a vocabulary keeps the sheet short.
_NEAR_MISS = 0.2


def write_review(rules: Rules, out: StrPath) -> int:
    """Write each rule and near miss by the word that it finds, then the terms that have none."""
    selection, site = rules.selection, rules.site
    words, source_names = selection.words, selection.snapshot.graphs.source_names
    candidates = rules.candidates(max(rules.least - _NEAR_MISS * bool(site), 0))
    accepted = set(rules.accepted(candidates))
    rows: list[list[Any]] = [
        [
            None,
            words[each.query],
            BY_CODE[each.relation].name,
            words[each.found],
            "exported" if each in accepted else "left out",
            each.sense.definition if each.sense else None,
            each.sense.example if each.sense else None,
            each.confidence,
            each.votes,
            source_names(each.sources),
        ]
        for each in sorted(candidates, key=lambda e: (words[e.found], -e.confidence))
    ]
    if site:
        alone = site.senses.keys() - {each.found for each in candidates}
        terms = [(term, "not in the network") for term in site.missing]
        terms += sorted((words[word], "no synonym") for word in alone)
        rows += ([None, None, "synonym", term, why, *[None] * 5] for term, why in terms)
    save_table(rows, COLUMNS, out)
    return len(rows)
