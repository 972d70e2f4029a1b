"""Turning text into the Portuguese of Portugal or Brazil: words, spelling and the progressive."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from os.path import commonprefix
from typing import NamedTuple

from lkb.errors import InputError
from lkb.graph.snapshot import Snapshot
from lkb.graph.variety import parse_variety
from lkb.morphology import inflection
from lkb.morphology.clitics import attach, bare_verbs, pronouns_of
from lkb.morphology.lists import rows, word_set
from lkb.morphology.normal_form import normalise
from lkb.morphology.orthography import respell
from lkb.morphology.varieties import exclusive_words, variety_pairs
from lkb.pos import ADJECTIVE, NOUN, VERB, parse_pos
from lkb.records import AnalysedToken
from lkb.sources.core import core_senses
from lkb.text.analysis import analyser
from lkb.text.phrases import Phrases
from lkb.text.rewriting import Rewriting
from lkb.text.tokens import sentences, words

_VARIETIES = ("pt-PT", "pt-BR")
_NAME = -1
_PROGRESSIVE = {
    "pt-BR": word_set("estar andar ficar"),
    "pt-PT": word_set("estar andar ficar continuar"),
}
_WEAK_PRONOUNS = word_set("me te se lhe lhes nos vos")
# Words that are also surnames or brands, which a capital may stand for even at the start.
_ALSO_NAMES = word_set("mota van gol time rato quinta galão malta prenda cão fazenda")
_NOT_NEUTRAL = frozenset({"informal", "vulgar", "offensive", "dated", "acronym", "name"})
# Not verbs: those that the core pairs are idioms, which differ in what they govern.
_CORE_CLASSES = ("noun", "adjective", "adverb")
_MOST_WORDS_BETWEEN = 3
_MOST_CUES_AWAY = 40


class _Rule(NamedTuple):
    pos: int
    replacement: str
    """Empty to leave the word."""
    needs: frozenset[str] = frozenset()
    forbids: frozenset[str] = frozenset()


def _key(phrase: str) -> tuple[str, ...]:
    return tuple(words(respell(normalise(phrase))[1].removesuffix("-se")))


@cache
def _rules(variety: str) -> Phrases[list[_Rule]]:
    listed: dict[tuple[str, ...], list[_Rule]] = {}
    for target, kind, word, replacement, *conditions in rows("conversions.tsv"):
        if target == variety:
            cues = {name: frozenset(_respelled(rest)) for name, *rest in map(str.split, conditions)}
            pos, none = _NAME if kind == "name" else parse_pos(kind), frozenset[str]()
            rule = _Rule(
                pos, replacement.strip("-"), cues.get("if", none), cues.get("unless", none)
            )
            listed.setdefault(_key(word), []).append(rule)
    foreign: dict[tuple[str, ...], list[_Rule]] = {}
    exclusive = exclusive_words()
    for european, brazilian, pos in variety_pairs():
        word, replacement = (european, brazilian) if variety == "pt-BR" else (brazilian, european)
        is_listed = any(rule.pos in (pos, _NAME) for rule in listed.get(_key(word), ()))
        if exclusive.get(word, variety) != variety and not is_listed:
            foreign.setdefault(_key(word), []).append(_Rule(pos, replacement))
    for word, rule in _of_the_core(variety):
        if _key(word) not in listed:
            foreign.setdefault(_key(word), [rule])
    return Phrases((key, listed.get(key, []) + foreign.get(key, [])) for key in listed | foreign)


def _of_the_core(variety: str) -> Iterator[tuple[str, _Rule]]:
    """Yield the neutral words that the core has in the other variety alone, with this one's."""
    [other] = set(_VARIETIES) - {variety}
    for word, senses in core_senses().items():
        sense = senses[0]
        is_foreign = all(other in one.labels and variety not in one.labels for one in senses)
        if is_foreign and _NOT_NEUTRAL.isdisjoint(sense.labels) and sense.pos in _CORE_CLASSES:
            # One with capitals is another country's institution, not another word for this one.
            for replacement, labels in sense.synonyms[:1]:
                if labels == (variety,) and replacement.islower() and len(senses) == 1:
                    yield word, _Rule(parse_pos(sense.pos), replacement)


def _respelled(forms: list[str]) -> list[str]:
    """Words are compared in one spelling, whichever the text has."""
    return [respell(form)[1] if form.isalpha() else form for form in forms]


class _Conversion(Rewriting):
    def __init__(self, now: Snapshot, text: str, variety: str) -> None:
        super().__init__(text, analyser(now).analyse(text), variety)
        self._now, self._target = now, variety
        self._order = sorted(_VARIETIES, key=variety.__ne__)
        self._forms = _respelled([normalise(token.text) for token in self.tokens])
        self._lemmas = _respelled([normalise(token.lemma) for token in self.tokens])
        ends = [sentence.end for sentence in sentences(text)]
        self._sentence = [bisect_right(ends, token.start) for token in self.tokens]

    def _opens_a_sentence(self, at: int) -> bool:
        before = at - 1 - (self._upos(at - 1) == "PUNCT" and self.word(at - 1) in '"“«(-—')
        return before < 0 or self._sentence[before] != self._sentence[at]

    def _cues(self, start: int, end: int) -> set[str]:
        near = range(max(start - _MOST_CUES_AWAY, 0), min(end + _MOST_CUES_AWAY, len(self.tokens)))
        places = [at for at in near if self._sentence[at] == self._sentence[start]]
        return {
            *(
                of[at]
                for at in places
                if not start <= at < end
                for of in (self._lemmas, self._forms)
            ),
            *("_" + form for form in self._forms[end : end + 1]),
            *(form + "_" for form in self._forms[max(start - 1, 0) : start]),
            *(["#_"] if self._upos(start - 1) == "NUM" else ()),
        }

    def _fits(self, at: int, rule: _Rule, is_phrase: bool) -> bool:
        token = self.tokens[at]
        if rule.pos == _NAME:
            return token.text[0].isupper() and token.pos != "verb"
        if token.upos == "PROPN":
            is_common = self._opens_a_sentence(at) or token.text.isupper() or token.text.islower()
            return rule.pos == NOUN and is_common and self._forms[at] not in _ALSO_NAMES
        if token.pos not in ("noun", "verb", "adjective"):
            return is_phrase or (token.pos == "adverb" and rule.pos not in (NOUN, VERB, ADJECTIVE))
        pos = parse_pos(token.pos)
        # The tagger often takes a noun that it has never seen for an adjective.
        is_unopposed = (
            rule.pos == NOUN and pos == ADJECTIVE and self._upos(at - 1) in ("DET", "ADP")
        )
        return pos == rule.pos or (is_unopposed and self._upos(at + 1) != "NOUN")

    def vocabulary(self) -> None:
        # Do fato is not de fato.
        lemmas = [
            form if token.upos == "ADP" else lemma
            for token, form, lemma in zip(self.tokens, self._forms, self._lemmas, strict=True)
        ]
        matches = _rules(self._target).longest(self._forms, lemmas)
        # A verb's preposition joins the article that the new noun has, so verbs come last.
        for start, end, rules in sorted(
            matches, key=lambda at: self.tokens[at.start].pos == "verb"
        ):
            cues = self._cues(start, end)
            for rule in rules:
                holds = (not rule.needs or rule.needs & cues) and not rule.forbids & cues
                if holds and self._fits(start, rule, end - start > 1):
                    self._apply(range(start, end), rule)
                    break

    def _apply(self, span: range, rule: _Rule) -> None:
        if not rule.replacement:
            return
        token = self.tokens[span[0]]
        if rule.pos == _NAME or token.pos not in ("noun", "verb", "adjective"):
            self.changes.update(dict.fromkeys(span, ""))
            self.set(span[0], rule.replacement)
            return
        if rule.pos == NOUN and token.upos != "NOUN":
            number = "Plur" if self._forms[span[0]][-1] == "s" else "Sing"
            self.tokens[span[0]] = token._replace(
                pos="noun", upos="NOUN", features=f"Number={number}"
            )
        self.replace(span, self._spelled(rule.replacement))

    def _spelled(self, lemma: str) -> str:
        return respell(lemma)[_VARIETIES.index(self._target)]

    def large_numbers(self) -> None:
        """A Brazilian bilhão is mil milhões in Portugal."""
        for at, form in enumerate(self._forms):
            counted = self._upos(at - 1) == "NUM" or self.word(at - 1) == "um"
            if self._target == "pt-PT" and form in ("bilhão", "bilhões"):
                if self.word(at - 1) == "um":
                    self.changes[at - 1] = ""
                self.set(at, "mil milhões" if counted else "milhares de milhões")
            elif self._target == "pt-BR" and (form, self.word(at + 1)) == ("mil", "milhões"):
                is_one = self.word(at - 1).partition(",")[0] == "1"
                self.set(at, "um bilhão" if not counted else "bilhão" if is_one else "bilhões")
                self.changes[at + 1] = ""

    def spelling(self) -> None:
        for at, token in enumerate(self.tokens):
            typed = self.word(at)
            if typed[:1].isalpha() and token.upos != "SYM" and " " not in typed:
                is_name = token.upos == "PROPN" and not token.text.islower()
                new = self._respelled_token(token, typed, is_name)
                if new != normalise(typed):
                    self.set(at, new)

    def _respelled_token(self, token: AnalysedToken, typed: str, is_name: bool) -> str:
        form = normalise(typed)
        if token.pos == "verb" and self._target == "pt-PT" and "ámo" in form:
            return form
        if token.pos == "verb" and self._target == "pt-BR":
            form = form.replace("ámo", "amo")
            if token.lemma == "aceitar" and "Part" in token.features:
                form = form.replace("aceite", "aceito")
        lemma = normalise(token.lemma)
        entries = self._now.vocabulary.entries(lemma, 0) if len(lemma) < 60 else ()
        if is_name:
            # António and Mônica keep their names; the Económico of a title is an adjective.
            is_adjective = entries and entries[0].pos_votes[2] * 2 > entries[0].votes
            return self._spelled(form) if is_adjective else form
        if not entries:
            return form if form.isascii() else self._spelled(form)
        # Only the lexicon knows that receção has a p in Brazil, and contato a c in Portugal.
        ours, theirs = (self._now.lookup.speller(name)(entries[0].word) for name in self._order)
        stem = commonprefix([theirs, form])  # noqa: RUF071
        if ours != theirs == lemma and ours.endswith(ending := theirs.removeprefix(stem)):
            return ours.removesuffix(ending) + form.removeprefix(stem)
        return self._spelled(form)

    def progressive(self) -> None:
        for at, token in enumerate(self.tokens):
            if token.pos == "verb" and token.lemma in _PROGRESSIVE[self._target]:
                place = at + 1
                while place - at <= _MOST_WORDS_BETWEEN and self._may_intervene(place):
                    place += 1
                change = self._to_gerund if self._target == "pt-BR" else self._to_infinitive
                # Está a comer e a beber.
                while after := change(place):
                    if self.word(after) not in ("e", "ou", ","):
                        break
                    place = after + 1

    def _may_intervene(self, at: int) -> bool:
        is_weak = self.word(at) in _WEAK_PRONOUNS or self.word(at) == "a"
        return not is_weak and (self._upos(at) in ("ADV", "PRON") or self.word(at) == "todos")

    def _verb_at(self, at: int, ending: str) -> tuple[str, list[str], str] | None:
        """Return the infinitive, the pronouns and any further words of a verb in a given form."""
        head, space, rest = self.word(at).partition(" ")
        for one in self._now.vocabulary.analyses(normalise(head)) if head[:1].isalpha() else ():
            is_plain = self._upos(at) in ("VERB", "AUX") or ending == "Ger"
            if one.features == f"VerbForm={ending}" and is_plain:
                return one.lemma, pronouns_of(head) if bare_verbs(head) else [], space + rest
        return None

    def _to_gerund(self, at: int) -> int | None:
        if self.word(at) != "a" or not (found := self._verb_at(at + 1, "Inf")):
            return None
        verb, pronouns, rest = found
        if not (gerund := inflection.inflect(verb, VERB, {"VerbForm": "Ger"})):
            return None
        if verb == "pensar" and self._verb_at(at + 2, "Inf"):
            rest += " em"  # Only in Portugal may it go without.
        is_weak = len(pronouns) == 1 and pronouns[0] in _WEAK_PRONOUNS
        self.changes[at] = ""
        self.set(
            at + 1, (f"{pronouns[0]} {gerund}" if is_weak else attach(gerund, pronouns)) + rest
        )
        return at + 2

    def _to_infinitive(self, at: int) -> int | None:
        before = [self.word(at)] if self.word(at) in _WEAK_PRONOUNS else []
        if not (found := self._verb_at(at + len(before), "Ger")):
            return None
        verb, pronouns, rest = found
        self.changes.update(dict.fromkeys(range(at, at + len(before)), ""))
        self.set(at + len(before), f"a {attach(verb, before + pronouns)}{rest}")
        return at + len(before) + 1


def convert(now: Snapshot, text: str, variety: str | None) -> str:
    if (name := parse_variety(variety)) is None:
        raise InputError("say which variety to write: pt-PT or pt-BR")
    conversion = _Conversion(now, text, name)
    conversion.spelling()
    conversion.vocabulary()
    conversion.large_numbers()
    conversion.progressive()
    return str(conversion)
