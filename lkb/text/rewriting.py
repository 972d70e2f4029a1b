"""Replacing words in an analysed text, in the form and with the grammar that each needs."""

import re
from collections.abc import Sequence
from functools import cache

from lkb.morphology import inflection
from lkb.morphology.clitics import REFLEXIVE, attach
from lkb.morphology.lists import rows, word_set
from lkb.morphology.normal_form import normalise
from lkb.morphology.rules import format_features, parse_features
from lkb.pos import NOUN, VERB, parse_pos
from lkb.records import AnalysedToken
from lkb.text.agreement import Draft, agreement_in, form_for
from lkb.text.candidates import function_words
from lkb.text.forms import is_plural_only, like, names_a_female

_BEFORE_A_PRONOUN = word_set("não nunca já que quem se quando também ninguém nada onde porque")
_NOUN_PHRASE = ("DET", "NOUN", "PROPN", "NUM", "ADJ", "PRON")
_FEMININE = {"Gender": "Fem"}


@cache
def _government() -> dict[tuple[str, str], list[str]]:
    found: dict[tuple[str, str], list[str]] = {}
    for kind, word, verbs in rows("government.tsv"):
        for verb in verbs.split():
            found.setdefault((kind, verb.replace("_", " ")), []).append(word.strip("-"))
    return found


class Rewriting(Draft):
    """A draft in which lemmas and phrases can take the place of words."""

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
        gender, number = agreement_in(token.features)
        if form_for(token, ("Masc", number)) == form_for(token, ("Fem", number)):
            nouns = nouns or [self.agreement_of(place) for place in self._subject_before(at)]
            gender = next((noun[0] for noun in nouns if noun[1] == number), gender)
        return self._like(at, f"Gender={gender or 'Masc'}|Number={number or 'Sing'}", lemma)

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
                is_transitive = not (
                    rest or needs_pronoun or ("place", verb) in _government()
                ) and (("noun", verb) not in _government() or ("pronoun", verb) in _government())
                if not is_transitive and ("noun", old) not in _government():
                    return None
                return self._like(at, features + "|Voice=Pass", verb + rest)
        pronoun = REFLEXIVE.get(
            (agreement_in(features)[1], parse_features(features).get("Person")), "se"
        )
        joined = [part.text for part in token.parts[1:]]
        has_pronoun = pronoun in (self.word(at - 1), *joined) and self._upos(at - 1) != "SCONJ"
        if not self._govern(span, old, verb + rest, has_pronoun or needs_pronoun):
            return None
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

    def _govern(self, span: range, old: str, new: str, is_reflexive: bool) -> bool:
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
        if not is_verbal and not is_reflexive:
            # Converter-se em, but converter algo.
            theirs, ours = (
                default
                if ("pronoun", verb) in table and table["pronoun", verb] == ["often"]
                else own
                for verb, own in ((old, theirs), (new, ours))
            )
        if not is_verbal and ("place", old) in table:
            return True
        if not is_verbal and ("place", new) in table:
            return bool(preposition) or token.upos not in _NOUN_PHRASE
        is_complement = is_verbal or preposition or token.upos in _NOUN_PHRASE
        if preposition in ours or not is_complement:
            return True
        if preposition not in theirs:
            return bool(preposition) or not is_verbal or (kind == "infinitive" and not theirs)
        if not ours or (is_verbal and preposition != theirs[0]):
            return False  # Deixar de is not deixar.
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
