"""A text that is being changed, and the words in it that agree with a noun."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from lkb.morphology import inflection
from lkb.morphology.lists import word_set
from lkb.morphology.normal_form import in_case_of, normalise
from lkb.morphology.rules import parse_features
from lkb.pos import ADJECTIVE, VERB
from lkb.records import AnalysedToken
from lkb.text.candidates import function_words

Agreement = tuple[str, str]
"""A gender and a number."""

_COPULAS = word_set(
    "ser estar ficar parecer continuar permanecer andar tornar vir chegar seguir encontrar manter"
)
_MODALS = word_set("ter haver ir poder dever precisar costumar acabar começar")
_PARTITIVES = word_set("um dois algum nenhum muito pouco outro vários ambos")
_NUMBERS = word_set("um dois duzentos trezentos quinhentos ambos vários")
_SEARCHED = 14


@cache
def _paradigms() -> dict[tuple[str, Agreement], str]:
    """Return the form of each determiner or pronoun for each gender and number."""
    found = {}
    for form, candidates in function_words().candidates.items():
        for one in candidates:
            if one.upos in ("DET", "PRON", "ADJ") and "Case" not in one.features:
                found[one.lemma, agreement_in(one.features)] = form
    for lemma in _NUMBERS - {"um"}:
        found[lemma, ("Masc", "Plur")] = lemma
        found[lemma, ("Fem", "Plur")] = "duas" if lemma == "dois" else lemma[:-2] + "as"
    return found


def agreement_in(features: str) -> Agreement:
    values = parse_features(features)
    return values.get("Gender", ""), values.get("Number", "")


def _is_adjectival(token: AnalysedToken) -> bool:
    return token.upos == "ADJ" or token.features.endswith("VerbForm=Part")


def form_for(token: AnalysedToken, wanted: Agreement) -> str | None:
    """Return a determiner, contraction or adjective in a gender and number, if it has them."""
    if token.upos == "ADP":
        form = _paradigms().get((token.parts[1].lemma, wanted)) if token.parts else None
        if token.lemma == "para" and (form or token.text.lower() == "pra"):
            return {"o": "pro", "os": "pros", "as": "pras"}.get(_paradigms()["o", wanted], "pra")
        return form and function_words().contractions.get((token.lemma, form))
    if form := _paradigms().get((token.lemma, wanted)):
        return form
    if not _is_adjectival(token):
        return None
    features = parse_features(token.features) | {"Gender": wanted[0], "Number": wanted[1]}
    if token.upos == "ADJ" and "Degree" not in features:
        return inflection.inflect(normalise(token.lemma), ADJECTIVE, features)
    # The ending alone changes, so that pagas stays short and lindíssima a superlative.
    stem = token.text.lower().removesuffix("s")
    stem = stem[:-1] + ("a" if wanted[0] == "Fem" else "o") if stem[-1] in "ao" else stem
    return stem + "s" * (wanted[1] == "Plur")


class Draft:
    """A text and its changes so far. Whatever is not replaced stays as it was typed."""

    def __init__(
        self, text: str, tokens: Sequence[AnalysedToken], variety: str | None = None
    ) -> None:
        self._text, self.tokens, self._variety = text, list(tokens), variety
        self.changes: dict[int, str] = {}
        """The new text of each changed token, which may be several words or none."""
        self._settled: set[int] = set()

    def __str__(self) -> str:
        parts, done, lost_capital = [], 0, False
        for at in sorted(self.changes):
            token, new = self.tokens[at], self.changes[at]
            gap = self._text[done : token.start]
            done = token.end
            if lost_capital and (gap or new):
                gap, new = (
                    (gap[0].upper() + gap[1:], new) if gap else ("", new[0].upper() + new[1:])
                )
                lost_capital = False
            if new:
                parts += [gap, new]
            elif at and self.tokens[at - 1].upos != "PUNCT":
                parts.append(gap.rstrip())
            else:
                # The first word of a sentence leaves its place, and its capital, to the next.
                parts.append(gap)
                done = self.tokens[at + 1].start if at + 1 < len(self.tokens) else done
                lost_capital = token.text[0].isupper()
        rest = self._text[done:]
        return "".join(parts) + (rest[:1].upper() + rest[1:] if lost_capital else rest)

    def word(self, at: int) -> str:
        """Return a token as it now reads, in lower case, and nothing beyond the ends."""
        return self.changes.get(at, self.tokens[at].text).lower() if self._has(at) else ""

    def set(self, at: int, form: str) -> None:
        """Put a lower-case form in a token's place, in its case."""
        self.changes[at] = in_case_of(self.tokens[at].text, form)

    def _has(self, at: int) -> bool:
        return 0 <= at < len(self.tokens)

    def _upos(self, at: int) -> str:
        return self.tokens[at].upos if self._has(at) else ""

    def agreement_of(self, at: int) -> Agreement:
        """Return a noun's gender and number. Its article knows best: o rádio, a rádio."""
        gender, number = agreement_in(self.tokens[at].features)
        if at in self._settled:
            return gender, number
        place = at - 1
        while self._upos(place) == "ADJ":
            place -= 1
        if self._upos(place) == "DET" or (self._upos(place) == "ADP" and self.tokens[place].parts):
            shown = agreement_in(self.tokens[place].features)
            varies = self._word_varies(place, shown[1] or number)
            if varies and (
                self._upos(place) != "DET" or self.word(place) != "a" or gender != "Masc"
            ):
                return shown[0] or gender, shown[1] or number
        return gender, number

    def _word_varies(self, at: int, number: str) -> bool:
        return form_for(self.tokens[at], ("Masc", number)) != form_for(
            self.tokens[at], ("Fem", number)
        )

    def _subject_before(self, at: int) -> list[int]:
        """Return the noun or pronoun that the adjective at `at` is said of, if one is plain."""
        return [
            place
            for place in range(max(at - _SEARCHED, 0), at)
            if self._upos(place) in ("NOUN", "PROPN", "PRON")
            and self.agreement_of(place)[0]
            and at in self._predicates(range(place, place + 1), self.agreement_of(place))
        ][-1:]

    def _agree(self, span: range, old: Agreement, new: Agreement) -> None:
        left = list(self._determiners(span[0], old))
        start = left[-1] if left else span[0]
        phrase = range(start, span.stop)
        shown = f"Gender={new[0]}|Number={new[1]}"
        places = [*left, *self._adjectives(span.stop, old), *self._predicates(phrase, old)]
        for at in places:
            if form := form_for(token := self._as_it_reads(at), new):
                self.set(at, form)
                if token.upos == "ADJ":
                    self.tokens[at] = token._replace(text=self.changes[at], features=shown)
        self.tokens[span[0]] = self.tokens[span[0]]._replace(features=shown)
        self._settled.add(span[0])
        is_of = self._upos(start) == "ADP" and self.tokens[start].lemma == "de"
        if is_of and start and old[1] == "Plur" and self.tokens[start - 1].lemma in _PARTITIVES:
            self._agree_partitive(range(start - 1, span.stop), old[0], new[0])
        if old[1] != new[1] and not self._in_a_complement(start):
            self._agree_verb(span.stop, new[1])
        self._agree_pronoun(span, old, new)

    def _agree_partitive(self, phrase: range, old: str, new: str) -> None:
        """Um dos carros estava parado, uma das viaturas estava parada."""
        number = "Plur" if self.word(phrase[0]).endswith("s") else "Sing"
        predicates = self._predicates(phrase, (old, number)) if number == "Sing" else ()
        for at in [phrase[0], *predicates]:
            self.set(at, form_for(self.tokens[at], (new, number)) or self.word(at))

    def _as_it_reads(self, at: int) -> AnalysedToken:
        """Return a token with the spelling that an earlier change gave it."""
        token = self.tokens[at]
        if token.upos != "ADJ" or not self.changes.get(at) or self.word(at)[:-2] == token.text[:-2]:
            return token
        return token._replace(text=self.word(at), lemma=re.sub("[ao]s?$", "o", self.word(at)))

    def _agrees(self, at: int, wanted: Agreement) -> bool:
        token = self.tokens[at]
        return form_for(token, wanted) == normalise(token.text)

    def _determiners(self, at: int, old: Agreement) -> Iterator[int]:
        """Yield the words before a noun that agree with it, from the nearest."""
        seen_determiner = False
        for place in range(at - 1, -1, -1):
            token = self.tokens[place]
            is_adjective = token.upos == "ADJ" and not seen_determiner
            is_possible = token.upos in ("DET", "NUM", "ADP") or token.lemma in ("todo", "mesmo")
            if token.upos == "ADP" and token.text.lower() == "pra" and old != ("Fem", "Sing"):
                return
            if (is_adjective or is_possible) and self._agrees(place, old):
                yield place
                if token.upos == "ADP":
                    return
                seen_determiner |= token.lemma in ("o", "um")
            elif not (
                token.upos == "NUM" or (token.upos == "ADV" and self._upos(place + 1) == "ADJ")
            ):
                return

    def _adjectives(self, at: int, old: Agreement) -> Iterator[int]:
        """Yield a run of adjectives from `at` on, such as muito caro, velho e feio."""
        for place in range(at, min(at + _SEARCHED, len(self.tokens))):
            token = self.tokens[place]
            is_possessive = "Prs" in token.features and token.upos == "DET" and place == at
            is_before_a_noun = self._upos(place + 1) == "NOUN" and self._upos(place - 1) in (
                "CCONJ",
                "PUNCT",
            )
            if (_is_adjectival(token) or is_possessive) and not is_before_a_noun:
                if not self._agrees(place, old):
                    return
                yield place
            elif token.upos != "ADV" and token.text.lower() not in (",", "e", "ou", "mas"):
                if place == at and token.upos == "ADP" and self._upos(at + 1) == "NOUN":
                    # Cartão de crédito novo: an adjective that the nearer noun cannot claim.
                    is_bare = not token.parts and token.lemma == "de"
                    if is_bare or agreement_in(self.tokens[at + 1].features) != old:
                        yield from self._adjectives(at + 2, old)
                return

    def _in_a_complement(self, start: int) -> bool:
        before = self.tokens[start - 1] if start else None
        is_object = before is not None and before.upos == "VERB" and "Part" not in before.features
        return "ADP" in (self._upos(start), self._upos(start - 1)) or is_object

    def _predicates(self, phrase: range, old: Agreement) -> Iterator[int]:
        """Yield what a copula says of a noun phrase: o carro do Rui não está pronto."""
        start, after = phrase[0], phrase.stop
        is_inverted = start > 1 and self.tokens[start - 2].lemma in _COPULAS
        if is_inverted and _is_adjectival(self.tokens[start - 1]) and self._agrees(start - 1, old):
            yield start - 1
        is_subject, verb_seen = not self._in_a_complement(start), False
        while self._has(after) and _is_adjectival(self.tokens[after]):
            after += 1
        in_clause = self.word(after) == "que"
        if not (is_subject or in_clause):
            return
        for place in range(after, min(after + _SEARCHED, len(self.tokens))):
            token = self.tokens[place]
            if token.pos == "verb" and token.lemma in _COPULAS:
                verb_seen, nearest = True, place + 1
                while self._upos(nearest) == "ADV":
                    nearest += 1
                is_last_verb = self.word(nearest) not in ("", "sido", "ficado")
                if is_last_verb and _is_adjectival(self.tokens[nearest]):
                    yield from self._adjectives(nearest, old)
                    if not (in_clause and is_subject):
                        return
                    in_clause = verb_seen = False
            elif token.pos == "verb" and not _is_adjectival(token):
                if token.lemma not in _MODALS and not (in_clause and is_subject):
                    if self.word(place + 1).startswith("sozinh"):
                        yield from self._adjectives(place + 1, old)
                    return
                verb_seen = token.lemma in _MODALS
                in_clause &= verb_seen
            elif (
                token.upos in ("PUNCT", "CCONJ")
                or (verb_seen and token.upos in ("NOUN", "DET"))
                or (
                    token.upos in ("NOUN", "PRON")
                    and in_clause
                    and not is_subject
                    and place > after
                )
            ):
                return

    def _agree_verb(self, at: int, number: str) -> None:
        while self._has(at) and (self._upos(at) == "ADV" or _is_adjectival(self.tokens[at])):
            at += 1
        if self._has(at) and "Person=3" in (token := self.tokens[at]).features and not token.parts:
            features = parse_features(token.features) | {"Number": number}
            if token.pos == "verb" and (form := inflection.inflect(token.lemma, VERB, features)):
                self.set(at, form)

    def _agree_pronoun(self, span: range, old: Agreement, new: Agreement) -> None:
        """Change the o of perdi o cartão e quero bloqueá-lo, unless another noun may be meant."""
        for at in range(span.stop, min(span.stop + _SEARCHED, len(self.tokens))):
            token = self.tokens[at]
            is_rival = token.pos == "noun" and agreement_in(token.features) in (old, ("", ""))
            if is_rival and self.word(at - 1) != "de":
                return
            article = _paradigms().get(("o", old))
            if token.pos == "verb" and len(token.parts) == 2 and token.parts[1].text == article:
                typed = self.word(at)
                before, _, after = typed.rpartition(article)
                if before[-1:] in ("-", "l", "n") and not after:
                    self.set(at, before + _paradigms()["o", new])
                return
