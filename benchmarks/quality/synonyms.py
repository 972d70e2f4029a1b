"""Search rules for a site's terms: `python -m benchmarks.quality.synonyms [--show] [--dev]`.

It prints, for each list, how many of the wanted rules are exported, and how many exported rules are
wrong. search-rules.tsv has the verdicts on rules that nobody asked for; `--show` lists new ones.
`--dev` leaves out the held-out lists.
"""

import csv
import sys
from itertools import groupby
from pathlib import Path

import lkb
from lkb.exports.selection import Selection
from lkb.exports.synonyms.rules import Rules

HERE = Path(__file__).parent
DEVELOPMENT = ("shop", "health", "finance")


def rows(name):
    lines = (HERE / name).read_text(encoding="utf-8").splitlines()
    return list(csv.reader((line for line in lines if line[0] != "#"), delimiter="\t"))


def main() -> None:
    kb = lkb.open()
    verdicts = {
        (field, query, term): verdict for field, query, term, verdict in rows("search-rules.tsv")
    }

    def stored(text):
        return next((e.word for e in kb.entries(text) if e.word == text.lower()), text.lower())

    for (field, variety), group in groupby(rows("search-terms.tsv"), lambda row: row[:2]):
        if "--dev" in sys.argv and field not in DEVELOPMENT:
            continue
        terms = {row[2]: [query for query in row[3].split(",") if query] for row in group}
        selection = Selection(kb.snapshot(), "all", None, None, variety)
        rules, words = Rules(kb, selection, vocabulary=terms, terms=True), selection.words
        made = {
            (words[e.query], words[e.found]) for e in rules.accepted(rules.candidates(rules.least))
        }
        wanted = {(stored(query), stored(term)) for term in terms for query in terms[term]}
        judged = {rule: verdicts.get((field, *rule)) for rule in sorted(made - wanted)}
        wrong = sum(verdict == "wrong" for verdict in judged.values())
        unjudged = [rule for rule, verdict in judged.items() if verdict is None]
        print(
            f"{field}: {len(terms)} terms, {len(rules.site.missing)} not in the network; "
            f"{len(made & wanted)} of {len(wanted)} wanted rules; "
            f"{wrong} of {len(made)} wrong, {len(unjudged)} not judged"
        )
        if "--show" in sys.argv:
            print("  new:", "; ".join(map(" => ".join, unjudged)))
            print("  lacking:", "; ".join(map(" => ".join, sorted(wanted - made))))


if __name__ == "__main__":
    main()
