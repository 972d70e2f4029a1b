"""Finds the lemmas that a word's ending allows. Whether they exist is for the lexicon to say."""

from collections.abc import Iterable
from functools import cache
from itertools import chain

from lkb.morphology.nominals import INVARIABLE, degree_rules, inflection_rules
from lkb.morphology.normal_form import unaccented
from lkb.morphology.rules import Rule
from lkb.morphology.verbs import verb_rules
from lkb.pos import VERB

Candidates = list[tuple[str, Rule]]


class Endings:
    def __init__(self, rules: Iterable[Rule]) -> None:
        self.by_ending: dict[str, list[Rule]] = {}
        for rule in rules:
            self.by_ending.setdefault(rule.ending, []).append(rule)
        # Every tail of an ending is listed, so a search from the right stops at the first gap.
        for ending in list(self.by_ending):
            for start in range(1, len(ending)):
                self.by_ending.setdefault(ending[start:], [])

    def candidates(self, word: str) -> Candidates:
        """Return each lemma that `word` may be a form of, with the rule that says so."""
        found = []
        by_ending, longest = self.by_ending, len(word)
        while longest and word[longest - 1 :] in by_ending:
            longest -= 1
        for start in range(longest, len(word)):
            if rules := by_ending[word[start:]]:
                stem = word[:start]
                for rule in rules:
                    if rule.stems is None or stem in rule.stems:
                        found.append((stem + rule.restore, rule))
        if word in INVARIABLE:
            return [candidate for candidate in found if candidate[1].pos == VERB]
        return found


@cache
def inflections() -> Endings:
    return Endings(chain(inflection_rules(), verb_rules()))


@cache
def degrees() -> Endings:
    return Endings(degree_rules())


@cache
def without_accents(endings: Endings) -> Endings:
    """Return the same rules for a word that is typed without accents."""
    rules = chain.from_iterable(endings.by_ending.values())
    return Endings(rule._replace(ending=unaccented(rule.ending)) for rule in rules)
