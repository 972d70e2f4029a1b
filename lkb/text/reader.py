"""Reading text as people type it into normal forms, so that two ways to write one thing are equal.

Case, shorthand, stretched letters, typos, the layout of values and most punctuation leave no
trace. Two signs stay, as they change the meaning: `?`, and a pause after a negation, as `,`.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator

from lkb.memo import Memo
from lkb.morphology.clitics import bare_verbs
from lkb.morphology.lists import word_set
from lkb.morphology.normal_form import normalise, unaccented
from lkb.text.shorthand import in_context, is_ambiguous, shorthand
from lkb.text.tokens import ADDRESS, Token, tokens
from lkb.text.typos import Speller
from lkb.text.values import DATE, VALUE_WORDS, Rewrite, is_unit, may_hold_values, values

PAUSE, QUESTION = ",", "?"
_CHUNK = re.compile(r"\S+")
_RUNS = re.compile(r"^[345]g$|\d+(?:[.,:/]\d+)*|[^\W\d]+")
_PREFIX = re.compile(
    "e|wi|on|off|co|re|pr[ée]|p[óo]s|anti|auto|contra|extra|infra|micro|mini|multi|semi|sub|super"
)
# Energy classes, blood groups and C++, whose signs are part of the name.
_GRADE = re.compile(r"(?:(?:AB|[ABO])(?:\++|-)|[Cc]\+\+)(?![\w+-])")
_SIGNS = {"&": "e", "%": "%", QUESTION: QUESTION, "º": "º", "ª": "ª"}
# Marks of shorthand that waits for its neighbours, and of shorthand typed in capitals.
_AMBIGUOUS, _CAPITALS = "\0", "\1"
_PAUSES, _ANSWERS = word_set(", . ; : ! ... …"), word_set("não nunca jamais")
_PAUSED = _ANSWERS | {f"{_AMBIGUOUS}n"}
_OPENING, _CLOSING = '(«“"', ',.;:!)»”"'
_PRONOUNS = {"lo": "o", "la": "a", "los": "os", "las": "as"}
_LONGEST_ACRONYM = 3

# Forms of the verbs that take `a` and an infinitive in Portugal, and a gerund in Brazil.
PROGRESSIVE = word_set(
    """estou estás está esta estamos estão estava estavam estive esteve estiveram estará estarão
    estar esteja estejam estaria continua continuam continuou anda andam andava fica ficam ficou"""
)

Span = tuple[int, int]


def gerunds(words: list[str]) -> Iterator[Rewrite]:
    """Write Portugal's `está a correr` as Brazil's `está correndo`."""
    if "a" not in words or PROGRESSIVE.isdisjoint(words):
        return
    first = next(place for place, word in enumerate(words) if word in PROGRESSIVE)
    for place in range(first + 1, len(words) - 1):
        before, word, verb = words[place - 1 : place + 2]
        leads = before in PROGRESSIVE or before == "e" or before.endswith("mente")
        if word == "a" and leads and verb.endswith(("ar", "er", "ir", "or", "ôr")):
            yield Rewrite(place, place + 2, [f"{verb[:-2]}{unaccented(verb[-2])}ndo"])


def rewrite(words: list[str], spans: list[Span] | None, changes: Iterable[Rewrite]) -> None:
    """Make the changes, which come from left to right, in place."""
    for start, end, new in reversed(list(changes)):
        if spans is not None and new != words[start:end]:
            spans[start:end] = [(spans[start][0], spans[end - 1][1])] * len(new)
        words[start:end] = new


def _is_date(form: str) -> bool:
    """Without its year, 2-0 is no date."""
    return DATE.fullmatch(form) is not None and form.count("-") != 1


def _joined(prefix: str, word: str) -> str:
    """Write contra-ordenação and e-mail as the 1990 spelling does, or as people type them."""
    return prefix + word[0] * (prefix[-1] in "aeio" and word[0] in "rs") + word


class Reader:
    """`usual` gives a form's usual spelling, and `speller` mends typos. Threads may share it."""

    def __init__(self, usual: Callable[[str], str] = str, speller: Speller | None = None) -> None:
        self._usual, self._speller, self._shorthand = usual, speller, shorthand()
        marked = (mark + short for short in self._shorthand for mark in (_AMBIGUOUS, _CAPITALS))
        self._telling = frozenset(short.rstrip(".") for short in self._shorthand)
        self._unsettled = frozenset([PAUSE, *marked])
        self._notable = self._unsettled | VALUE_WORDS | PROGRESSIVE
        self._forms = Memo(self._chunk_forms)

    def read(self, text: str) -> list[str]:
        """Return the normal forms. A text of nothing but punctuation has none."""
        words: list[str] = []
        for chunk in map(self._forms.__getitem__, text.split()):
            words += chunk
        return self._settled(text, words, None)

    def tokens(self, text: str) -> list[Token]:
        """Return the normal forms with where they were typed. The words of a value share a span."""
        words, spans = [], []
        for chunk in _CHUNK.finditer(text):
            for form, (start, end) in self._chunk(chunk[0]):
                words.append(form)
                spans.append((chunk.start() + start, chunk.start() + end))
        self._settled(text, words, spans)
        return [Token(word, *span) for word, span in zip(words, spans, strict=True)]

    def _settled(self, text: str, words: list[str], spans: list[Span] | None) -> list[str]:
        notable = self._notable.intersection(words)
        if not self._unsettled.isdisjoint(notable):
            rewrite(words, spans, self._by_neighbours(words, text.isupper()))
            notable = self._notable.intersection(words)
        if may_hold_values(text, notable):
            rewrite(words, spans, values(words))
        if not PROGRESSIVE.isdisjoint(notable) and "a" in words:
            rewrite(words, spans, gerunds(words))
        return words

    def _by_neighbours(self, words: list[str], all_capitals: bool) -> Iterator[Rewrite]:
        bare = [*(word.lstrip(_AMBIGUOUS + _CAPITALS) for word in words), ""]
        earlier = before = ""
        for place, word in enumerate(words):
            short, after = bare[place], bare[place + 1]
            if word == PAUSE:
                short = PAUSE if before in _ANSWERS and after not in ("", PAUSE) else ""
            elif word[0] == _AMBIGUOUS or (word[0] == _CAPITALS and (all_capitals or not place)):
                around = earlier, before, short, after
                short = in_context(*around) if is_ambiguous(short) else self._full(short)
            if short != word:
                yield Rewrite(place, place + 1, short.split())
            earlier, before = before, short

    def _full(self, short: str) -> str:
        return self._shorthand[short]

    def _chunk_forms(self, chunk: str) -> tuple[str, ...]:
        # Most chunks are a plain word, perhaps in brackets or with a comma or a full stop.
        bare = chunk.rstrip(_CLOSING).lstrip(_OPENING)
        if bare.isalpha() and (form := normalise(bare)) not in self._telling:
            if bare == chunk:
                return tuple(self._letters(form, bare, alone=True))
            if (forms := self._forms[bare])[-1] not in _PAUSED:
                return forms
        return tuple([form for form, _ in self._chunk(chunk)])

    def _chunk(self, chunk: str) -> Iterator[tuple[str, Span]]:
        """Read a run of non-blanks, such as `(hoje),`."""
        if chunk.isalpha():
            yield from ((form, (0, len(chunk))) for form in self._word(chunk, alone=True))
            return
        if (whole := normalise(chunk).rstrip(",;:")) in self._shorthand and not whole.isalpha():
            yield from ((form, (0, len(whole))) for form in self._full(whole).split())
            return
        found, last, end = tokens(chunk, signs=True), "", 0
        alone = sum(token.text[0].isalnum() for token in found) == 1
        for token in found:
            if token.start < end:
                continue
            typed, start, end = token
            dotted = typed.lower() + chunk[end : end + 1]
            if grade := _GRADE.match(chunk, start):
                forms, end = [grade[0].lower()], grade.end()
            elif dotted[-1] in "./" and dotted in self._shorthand and (alone or not last):
                forms = self._full(dotted).split()
            elif typed[0].isalnum():
                forms = self._word(typed, alone)
                if start == 1 and chunk[0] in "-−" and typed[0].isdecimal():
                    forms[0], start = f"-{forms[0]}", 0
            else:
                forms = self._sign(typed, last, chunk[end:])
            yield from ((form, (start, end)) for form in forms)
            last = forms[-1] if forms else last

    def _sign(self, sign: str, before: str, rest: str) -> list[str]:
        if sign in _PAUSES:
            return [PAUSE] if before in _PAUSED or not before else []
        if sign == "#":
            return [sign] * (len(before.lstrip(_AMBIGUOUS + _CAPITALS)) == 1)
        if sign == "+" and len(before) > 1 and before.isalnum() and not rest.strip(_CLOSING + "?"):
            return ["plus"]  # Galaxy S24+, Disney+
        if sign == "/":
            return ["por"] if is_unit(rest.lower().rstrip(".,;?!)")) else []
        if sign in '"”' and before.isdecimal() and len(before) == 2:
            return ["polegadas"]
        kind = unicodedata.category(sign[0])
        is_symbol = kind in ("So", "Sc", "Sm", "No") and sign not in "|~"
        form = _SIGNS.get(sign, sign if is_symbol else "")
        return [form] if form and form != before else []

    def _word(self, typed: str, alone: bool) -> list[str]:
        """`alone` says that no other word is joined to it by signs."""
        form = normalise(typed)
        if not form:
            return []
        if form.isalpha():
            return self._letters(form, typed, alone)
        if form.endswith("$") or ADDRESS.fullmatch(typed) or _is_date(form):
            return [form]
        parts = form.split("-")
        if verbs := len(parts) > 1 and bare_verbs(form):
            pronouns = parts[1:] if len(verbs[0]) <= len(parts[0]) + 1 else parts[1:-1]
            return [self._usual(verbs[0]), *(_PRONOUNS.get(part, part) for part in pronouns)]
        if len(parts) > 1 and _PREFIX.fullmatch(parts[0]) and parts[1].isalpha():
            parts[:2] = [_joined(*parts[:2])]
        runs = [run for part in parts for run in _RUNS.findall(part)]
        return [self._usual(run) if run.isalpha() else run for run in runs] or [form]

    def _letters(self, form: str, typed: str, alone: bool) -> list[str]:
        if self._speller and form not in self._shorthand:
            form = self._speller.unstretched(form)
        if form not in self._shorthand:
            if self._speller:
                form = self._speller.corrected(form, may_be_name=not typed.islower())
            return [self._usual(form)]
        capitals = typed.isupper() and len(form) <= _LONGEST_ACRONYM and form != "ñ"
        if not is_ambiguous(form):
            return [_CAPITALS + form] if capitals else self._full(form).split()
        if not alone or (typed == "Pro"):
            return [form]
        return [(_CAPITALS if capitals else _AMBIGUOUS) + form]
