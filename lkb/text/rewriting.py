"""Replacing words in an analysed text, so that the words around them still agree."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from lkb.morphology import inflection
from lkb.morphology.clitics import REFLEXIVE, attach
from lkb.morphology.lists import rows, word_set
from lkb.morphology.normal_form import in_case_of, normalise
from lkb.morphology.rules import format_features, parse_features
from lkb.pos import ADJECTIVE, NOUN, VERB, parse_pos
from lkb.records import AnalysedToken
from lkb.text.candidates import function_words
from lkb.text.forms import is_plural_only, like, names_a_female

Agreement = tuple[str, str]
"""A gender and a number."""

_COPULAS = word_set(
    "ser estar ficar parecer continuar permanecer andar tornar vir chegar seguir encontrar manter"
)
_MODALS = word_set("ter haver ir poder dever precisar costumar acabar começar")
_PARTITIVES = word_set("um dois algum nenhum muito pouco outro vários ambos")
_BEFORE_A_PRONOUN = word_set("não nunca já que quem se quando também ninguém nada onde porque")
_NUMBERS = word_set("um dois duzentos trezentos quinhentos ambos vários")
_NOUN_PHRASE = ("DET", "NOUN", "PROPN", "NUM", "ADJ", "PRON")
_FEMININE = {"Gender": "Fem"}
_SEARCHED = 14


@cache
def _government() -> dict[tuple[str, str], list[str]]:
    found: dict[tuple[str, str], list[str]] = {}
    for kind, word, verbs in rows("government.tsv"):
        for verb in verbs.split():
            found.setdefault((kind, verb.replace("_", " ")), []).append(word.strip("-"))
    return found


@cache
def _paradigms() -> dict[tuple[str, Agreement], str]:
    """Return the form of each determiner or pronoun for each gender and number."""
    found = {}
    for form, candidates in function_words().candidates.items():
        for one in candidates:
            if one.upos in ("DET", "PRON", "ADJ") and "Case" not in one.features:
                found[one.lemma, _agreement(one.features)] = form
    for lemma in _NUMBERS - {"um"}:
        found[lemma, ("Masc", "Plur")] = lemma
        found[lemma, ("Fem", "Plur")] = "duas" if lemma == "dois" else lemma[:-2] + "as"
    return found


def _agreement(features: str) -> Agreement:
    values = parse_features(features)
    return values.get("Gender", ""), values.get("Number", "")


def _is_adjectival(token: AnalysedToken) -> bool:
    return token.upos == "ADJ" or token.features.endswith("VerbForm=Part")


def _word_in(token: AnalysedToken, wanted: Agreement) -> str | None:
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


class Rewriting:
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

    def replace(self, span: range, lemma: str, gender: str | None = None) -> str | None:
        """Put `lemma` in the place and the form of some tokens, and return that form.

        `gender` is a noun's, where its sense decides it. If the lemma cannot stand there, nothing
        changes and the result is None.
        """
        head, before = self.tokens[span[0]], self.changes.copy()
        if head.pos == "verb":
            form = self._replace_verb(span, lemma)
        elif head.pos == "noun":
            form = self._replace_noun(span, lemma, gender)
        else:
            form = self._replace_other(span, lemma)
        if form is None:
            self.changes = before
            return None
        self.changes.update(dict.fromkeys(span, ""))
        self.set(span[0], form)
        # A later replacement agrees with what is there now.
        self.tokens[span[0]] = self._replaced(span[0], lemma)
        return self.changes[span[0]]

    def rephrase(self, span: range, phrase: str) -> str:
        """Put fixed words in the place of some tokens. A last preposition joins the article."""
        last, after = self.tokens[span[-1]], span.stop
        article = self._contracted(span[-1]) if last.upos == "ADP" else ""
        head, _, preposition = phrase.rpartition(" ")
        if not article and self._upos(after) == "DET" and _joined(preposition, self.word(after)):
            article, self.changes[after] = self.word(after), ""
        if article:
            phrase = f"{head} {_joined(preposition, article) or f'{preposition} {article}'}".strip()
        self.changes.update(dict.fromkeys(span, ""))
        self.set(span[0], phrase)
        return phrase

    def _contracted(self, at: int) -> str:
        """Return the word that a preposition is now joined with, if any."""
        readings = (
            function_words().candidates.get(self.word(at), ()) if self.tokens[at].parts else ()
        )
        return next((one.second for one in readings if one.second), "")

    def _replaced(self, at: int, lemma: str) -> AnalysedToken:
        token = self.tokens[at]
        return token._replace(text=self.changes[at], lemma=lemma) if token.upos == "ADJ" else token

    def _like(self, at: int, features: str, lemma: str) -> str | None:
        token = self.tokens[at]
        typed, pos = normalise(token.text), parse_pos(token.pos)
        form = like(typed, normalise(token.lemma), pos, features, lemma.lower(), self._variety)
        return lemma + form[len(lemma) :] if form and form.startswith(lemma.lower()) else form

    def _replace_other(self, span: range, lemma: str) -> str | None:
        at, token = span[0], self.tokens[span[0]]
        if token.pos != "adjective":
            return lemma
        is_before = self._upos(span.stop) == "NOUN" and self._upos(at - 1) != "NOUN"
        if is_before and " " in lemma:
            return None
        # An adjective such as grande shows no gender, but its noun does.
        near = [span.stop] if is_before else [at - 1, at - 1 - (self._upos(at - 1) == "ADV")]
        nouns = [self.agreement_of(place) for place in near if self._upos(place) == "NOUN"]
        gender, number = _agreement(token.features)
        if _word_in(token, ("Masc", number)) == _word_in(token, ("Fem", number)):
            nouns = nouns or [self.agreement_of(place) for place in self._subject_before(at)]
            gender = next((noun[0] for noun in nouns if noun[1] == number), gender)
        return self._like(at, f"Gender={gender or 'Masc'}|Number={number or 'Sing'}", lemma)

    def _subject_before(self, at: int) -> list[int]:
        """Return the noun or pronoun that the adjective at `at` is said of, if one is plain."""
        return [
            place
            for place in range(max(at - _SEARCHED, 0), at)
            if self._upos(place) in ("NOUN", "PROPN", "PRON")
            and self.agreement_of(place)[0]
            and at in self._predicates(range(place, place + 1), self.agreement_of(place))
        ][-1:]

    # Nouns

    def agreement_of(self, at: int) -> Agreement:
        """Return a noun's gender and number. Its article knows best: o rádio, a rádio."""
        gender, number = _agreement(self.tokens[at].features)
        if at in self._settled:
            return gender, number
        place = at - 1
        while self._upos(place) == "ADJ":
            place -= 1
        if self._upos(place) == "DET" or (self._upos(place) == "ADP" and self.tokens[place].parts):
            shown = _agreement(self.tokens[place].features)
            varies = self._word_varies(place, shown[1] or number)
            if varies and (
                self._upos(place) != "DET" or self.word(place) != "a" or gender != "Masc"
            ):
                return shown[0] or gender, number or shown[1]
        return gender, number

    def _word_varies(self, at: int, number: str) -> bool:
        return _word_in(self.tokens[at], ("Masc", number)) != _word_in(
            self.tokens[at], ("Fem", number)
        )

    def _replace_noun(self, span: range, lemma: str, gender: str | None) -> str | None:
        token = self.tokens[span[0]]
        own = normalise(token.lemma)
        old = self.agreement_of(span[0])
        old = old[0] or inflection.noun_gender(own) or "Masc", old[1] or "Sing"
        is_plural = inflection.is_plural_noun(lemma.lower()) or (
            old[1] == "Plur" and not is_plural_only(own)
        )
        features = {"Gender": old[0], "Number": "Plur" if is_plural else "Sing"}
        form = self._like(span[0], format_features(features), lemma)
        new = gender or inflection.noun_gender(lemma.lower())
        if new is None:
            # A noun of either gender takes a person's own. For a thing, its ending decides.
            is_person = names_a_female(own) or inflection.inflect(own, NOUN, _FEMININE) != own
            head = lemma.partition(" ")[0]
            new = old[0] if is_person else "Fem" if re.search("(?<!ist)a$", head) else "Masc"
        if old[0] == "Fem" and names_a_female(own) and new == "Masc":
            masculine = self._like(span[0], format_features(features | {"Gender": "Masc"}), lemma)
            new = "Fem" if form != masculine else new
        if (new, features["Number"]) != old:
            self._agree(span, old, (new, features["Number"]))
        return form

    def _agree(self, span: range, old: Agreement, new: Agreement) -> None:
        left = list(self._determiners(span[0], old))
        start = left[-1] if left else span[0]
        phrase = range(start, span.stop)
        shown = f"Gender={new[0]}|Number={new[1]}"
        places = [*left, *self._adjectives(span.stop, old), *self._predicates(phrase, old)]
        for at in places:
            if form := _word_in(token := self._as_it_reads(at), new):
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
            self.set(at, _word_in(self.tokens[at], (new, number)) or self.word(at))

    def _as_it_reads(self, at: int) -> AnalysedToken:
        """Return a token with the spelling that an earlier change gave it."""
        token = self.tokens[at]
        if token.upos != "ADJ" or not self.changes.get(at) or self.word(at)[:-2] == token.text[:-2]:
            return token
        return token._replace(text=self.word(at), lemma=re.sub("[ao]s?$", "o", self.word(at)))

    def _agrees(self, at: int, wanted: Agreement) -> bool:
        token = self.tokens[at]
        return _word_in(token, wanted) == normalise(token.text)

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
                    if is_bare or _agreement(self.tokens[at + 1].features) != old:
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
            is_rival = token.pos == "noun" and _agreement(token.features) in (old, ("", ""))
            if is_rival and self.word(at - 1) != "de":
                return
            article = _paradigms().get(("o", old))
            if token.pos == "verb" and len(token.parts) == 2 and token.parts[1].text == article:
                typed = self.word(at)
                before, _, after = typed.rpartition(article)
                if before[-1:] in ("-", "l", "n") and not after:
                    self.set(at, before + _paradigms()["o", new])
                return

    # Verbs

    def _replace_verb(self, span: range, lemma: str) -> str | None:
        at, token = span[0], self.tokens[span[0]]
        verb, needs_pronoun, rest = inflection.split_verb(lemma)
        old = " ".join([token.lemma, *map(self.word, span[1:])])
        features = token.features
        if "Part" in features:
            before = self.tokens[max(at - 2, 0) : at]
            is_active = any(other.lemma in ("ter", "haver") for other in before[-1:]) or (
                len(before) == 2 and before[0].lemma in ("ter", "haver") and before[1].upos == "ADV"
            )
            if not is_active:
                is_transitive = not (rest or needs_pronoun or ("noun", verb) in _government())
                if not is_transitive and ("noun", old) not in _government():
                    return None
                return self._like(at, features + "|Voice=Pass", verb + rest)
        if not self._govern(span, old, verb + rest):
            return None
        pronoun = REFLEXIVE.get(
            (_agreement(features)[1], parse_features(features).get("Person")), "se"
        )
        joined = [part.text for part in token.parts[1:]]
        has_pronoun = pronoun in (self.word(at - 1), *joined) and self._upos(at - 1) != "SCONJ"
        use, old_use = (
            _government().get(("pronoun", word), [""])[0] for word in (verb, token.lemma)
        )
        if has_pronoun and old_use and not (use or needs_pronoun):
            if pronoun not in joined:
                self.changes[at - 1] = ""
            return inflection.inflect(
                verb + rest, VERB, parse_features(features), "ámo" in token.text
            )
        form = self._like(at, features, verb + rest)
        if form and (needs_pronoun or use == "always") and not has_pronoun:
            if joined or "Part" in features:
                return None
            if self.word(at - 1) in _BEFORE_A_PRONOUN or (self._variety == "pt-BR" and at):
                return f"{pronoun} {form}"
            head, space, tail = form.partition(" ")
            splits = "Cnd" in features or ("Mood=Ind" in features and "Fut" in features)
            return attach(head, [pronoun], splits) + space + tail
        return form

    def _govern(self, span: range, old: str, new: str) -> bool:
        """Give the complement the preposition that `new` takes. Return whether it can have one."""
        at, table = span.stop, _government()
        while self._upos(at) == "ADV":
            at += 1
        has_object = any(
            part.features.startswith("Case=Acc|G") for part in self.tokens[span[0]].parts
        )
        if has_object or not self._has(at):
            return not (has_object and ("noun", new) in table)
        token = self.tokens[at]
        preposition = token.lemma if token.upos in ("ADP", "SCONJ") and token.lemma != "que" else ""
        after = at + bool(preposition)
        if token.lemma == "que" and not preposition:
            return ("clause", new) in table or ("clause", old) not in table
        is_verbal = self._has(after) and self.tokens[after].features.endswith("VerbForm=Inf")
        kind = "infinitive" if is_verbal else "noun"
        default = [] if is_verbal else [""]
        theirs, ours = table.get((kind, old), default), table.get((kind, new), default)
        theirs = [*theirs, "em", "para"] if theirs == ["a"] and old in ("ir", "chegar") else theirs
        is_complement = is_verbal or preposition or token.upos in _NOUN_PHRASE
        if preposition in ours or not is_complement:
            return True
        if preposition not in theirs:
            return bool(preposition) or not is_verbal or (kind == "infinitive" and not theirs)
        if not ours:
            return False
        second = self._contracted(at)
        if (
            preposition
            and not second
            and self._upos(after) == "DET"
            and _joined(ours[0], self.word(after))
        ):
            second, self.changes[after] = self.word(after), ""
        rest = second if preposition else self.changes.get(at, token.text)
        self.changes[at] = _joined(ours[0], rest) or f"{ours[0]} {rest}".strip()
        return True


def _joined(preposition: str, word: str) -> str | None:
    """Return the contraction that is a must in writing: do, but not dum or pro."""
    is_optional = preposition == "para" or word.startswith(("um", "uns", "outr", "algu"))
    return None if is_optional else function_words().contractions.get((preposition, word))


def find(tokens: Sequence[AnalysedToken], word: str, lemmas: Sequence[str] = ()) -> range | None:
    """Return the first tokens that spell `word`, or else that are a form of it or of `lemmas`."""
    wanted = normalise(word).split()
    forms = [normalise(token.text) for token in tokens]
    own = [normalise(token.lemma) for token in tokens]
    for words, by_lemma in [
        (wanted, False),
        *((w.split(), True) for w in (normalise(word), *lemmas)),
    ]:
        for at in range(len(tokens) - len(words) + 1 if words else 0):
            if all(
                w == forms[at + n] or (by_lemma and w == own[at + n]) for n, w in enumerate(words)
            ):
                return range(at, at + len(words))
    return None
