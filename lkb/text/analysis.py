"""The lemma, class and features of each token of a text, from its context."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from typing import Any, NamedTuple

from lkb.errors import InputError, LimitError
from lkb.graph.snapshot import Snapshot
from lkb.memo import Memo
from lkb.morphology.clitics import bare_verbs, pronouns_of
from lkb.morphology.lists import listed, stop_words
from lkb.records import AnalysedToken, Part, maker
from lkb.text.candidates import Candidate, candidates, function_words, written_out
from lkb.text.phrases import Phrases
from lkb.text.tagger import LAYERS, tagger
from lkb.text.tokens import Token, tokens

MAX_TEXT_LENGTH = 1_000_000
POS_NAMES = {
    "NOUN": "noun", "PROPN": "noun", "VERB": "verb", "AUX": "verb", "ADJ": "adjective",
    "ADV": "adverb", "DET": "determiner", "PRON": "pronoun", "ADP": "preposition",
    "CCONJ": "conjunction", "SCONJ": "conjunction", "NUM": "numeral", "INTJ": "interjection",
    "PUNCT": "punctuation", "SYM": "symbol", "X": "other",
}  # fmt: skip
CONTENT_TAGS = frozenset({"NOUN", "VERB", "ADJ", "ADV"})
_CACHED_FORMS = 100_000
_ROWS_AT_A_TIME = 2000
# The form of the verb that follows an auxiliary.
_AUXILIARIES = {"ter": ("Part",), "haver": ("Part",), "ir": ("Inf", "Ger")}
_MARKS = re.compile("(?<=\\w)[\u0300-\u036f\u00ad]+")
_MAY_HAVE_A_STOP = re.compile(r"\.(?:[ºª]| +\w)")
_WORDS_OF_A_TITLE, _LONGEST_LINKING_WORD = 4, 4
_LEAST_VOTES, _VOTES_OF_A_COMMON_WORD = 8, 21
_ARTICLES = ("o", "os", "as", "um", "uma")

_new_token = maker(AnalysedToken)


class _Form(NamedTuple):
    """What is worked out once for all the tokens that are written alike."""

    row: bytes
    endings: list[tuple[Any, ...]]
    """For each candidate, the fields of its token from the lemma on."""
    normal: str


def checked_text(text: str) -> str:
    if not isinstance(text, str):
        raise InputError(f"a text must be text, not {type(text).__name__}: {text!r:.60}")
    if len(text) > MAX_TEXT_LENGTH:
        raise LimitError(f"a text may have {MAX_TEXT_LENGTH} characters, and this has {len(text)}")
    return text


@cache
def _inner_stops() -> re.Pattern[str]:
    """Finds the full stops that are part of a word: Sr. Silva, 2.º."""
    titles = "|".join(sorted(listed("titles.txt")))
    return re.compile(rf"\b(?:\d+\.(?=[ºª])|n\.(?=º)|(?:{titles})\.(?= +\w))", re.IGNORECASE)


def _tokens(text: str) -> list[Token]:
    """Return the tokens, with their combining accents and inner full stops, at the same offsets."""
    masked = text if text.isascii() else _MARKS.sub(lambda marks: "a" * len(marks[0]), text)
    if _MAY_HAVE_A_STOP.search(masked):
        masked = _inner_stops().sub(lambda word: word[0][:-1] + "a", masked)
    if masked == text:
        return tokens(text, True)
    return [Token(text[start:end], start, end) for _, start, end in tokens(masked, True)]


def _function_word(form: str, upos: str | None = None) -> Part:
    known = function_words().candidates.get(form, [])
    fitting = [one for one in known if one.upos == upos and not one.second] or known
    return Part(form, *fitting[0][1:4]) if fitting else Part(form, form, "PRON", "PronType=Prs")


def _parts(text: str, form: str, candidate: Candidate) -> tuple[Part, ...]:
    if candidate.second:
        return Part(candidate.lemma, candidate.lemma, "ADP", ""), _function_word(candidate.second)
    if candidate.upos == "VERB" and (verbs := bare_verbs(form)):
        splits = len(pronouns := pronouns_of(form)) < form.count("-")
        verb = Part(verbs[0] if splits else text.partition("-")[0], *candidate[1:4])
        return verb, *(_function_word(word, "ADP" if word == "de" else "PRON") for word in pronouns)
    return ()


class TextAnalyser:
    def __init__(self, now: Snapshot) -> None:
        self._vocabulary, self._tagger = now.vocabulary, tagger()
        self._forms = Memo(self._form, _CACHED_FORMS)
        self._is_a_unit = Memo(self._well_attested)

    def _form(self, text: str) -> _Form:
        form = written_out(text)
        found = candidates(text, form, self._vocabulary.analyses)
        endings = []
        for one in found:
            upos = "AUX" if one.upos == "VERB" and one.lemma in ("ser", "estar") else one.upos
            parts = _parts(text, form, one)
            endings.append((one.lemma, POS_NAMES[upos], one.features, upos, parts, None))
        return _Form(self._tagger.row(text, form, found), endings, form)

    @cached_property
    def _multiwords(self) -> Phrases[str]:
        phrases = [word for word in self._vocabulary.words if " " in word]
        return Phrases((tuple(phrase.split(" ")), phrase) for phrase in phrases)

    def _well_attested(self, phrase: str) -> bool:
        words = phrase.split()
        if words[0] in _ARTICLES or words[-1] in stop_words():
            return False
        entries = self._vocabulary.entries(phrase, 0)
        return bool(entries) and (entries[0].headword or entries[0].votes >= _LEAST_VOTES)

    def analyse(self, text: str) -> list[AnalysedToken]:
        return next(self.analyse_many((text,)))

    def analyse_many(self, texts: Iterable[str]) -> Iterator[list[AnalysedToken]]:
        """Yield the tokens of each text. Short texts go through the tagger together."""
        batch: list[list[Token]] = []
        size = 0
        for text in texts:
            batch.append(_tokens(checked_text(text)))
            if (size := size + len(batch[-1]) + LAYERS) >= _ROWS_AT_A_TIME // 2:
                yield from self._analysed(batch)
                batch, size = [], 0
        yield from self._analysed(batch)

    def _choices(self, rows: list[bytes]) -> list[int]:
        """Tag in stretches that overlap by what the tagger sees, so that memory stays flat."""
        choices = []
        for start in range(0, len(rows) - 2 * LAYERS, _ROWS_AT_A_TIME):
            stretch = rows[start : start + _ROWS_AT_A_TIME + 2 * LAYERS]
            choices += self._tagger.choose(b"".join(stretch))
        return choices

    def _is_a_title(self, text: list[Token]) -> bool:
        """Return whether a text is written as product titles are: Tênis de Corrida Preto Leve."""
        capitals = 0
        for word, _, _ in text:
            if len(word) > _LONGEST_LINKING_WORD and word[0].islower():
                return False
            capitals += word[0].isupper()
        if capitals < _WORDS_OF_A_TITLE or text[-1].text in ".!?":
            return False
        # A person's full name has no figures, and seldom starts with a well attested word.
        first = text[0].text
        entries = self._vocabulary.entries(first[:100], 0) if first.isalpha() else ()
        has_figures = any(word[-1].isdigit() for word, _, _ in text)
        return has_figures or any(entry.votes >= _VOTES_OF_A_COMMON_WORD for entry in entries)

    def _in_a_title(self, token: Token) -> _Form:
        """Where every word has a capital, only one that the lexicon lacks may be a name."""
        plain = self._forms[token.text.lower()]
        is_common = token.text.isalpha() and plain.endings[-1][3] != "PROPN"
        return plain if is_common else self._forms[token.text]

    def _analysed(self, batch: list[list[Token]]) -> Iterator[list[AnalysedToken]]:
        known, boundary = self._forms, self._tagger.boundary
        forms = [
            list(map(self._in_a_title, text))
            if self._is_a_title(text)
            else [known[t[0]] for t in text]
            for text in batch
        ]
        rows = boundary.copy()
        for text_forms in forms:
            rows += [form[0] for form in text_forms]
            rows += boundary
        choices, start = self._choices(rows), 0
        for text, text_forms in zip(batch, forms, strict=True):
            chosen = zip(text, text_forms, choices[start : start + len(text)], strict=True)
            found = [_new_token(token + form[1][choice]) for token, form, choice in chosen]
            start += len(text) + LAYERS
            lemmas = [token[3] for token in found]
            if not _AUXILIARIES.keys().isdisjoint(lemmas):
                _mark_auxiliaries(found)
            self._mark_multiwords(found, [form[2] for form in text_forms], lemmas)
            yield found

    def _mark_multiwords(
        self, found: list[AnalysedToken], forms: list[str], lemmas: list[str]
    ) -> None:
        # Only content words inflect: ao vivo is not a vivo.
        lemmas = [
            lemma if token[6] in CONTENT_TAGS else form
            for token, form, lemma in zip(found, forms, lemmas, strict=True)
        ]
        units = []
        for start, end, phrase in self._multiwords.matches(forms, lemmas):
            # After the first word, only what agrees with a noun may differ: contas correntes.
            agrees = found[start].upos in ("NOUN", "ADJ") and found[start + 1].upos != "ADP"
            is_whole = agrees or forms[start + 1 : end] == phrase.split(" ")[1:]
            if is_whole and self._is_a_unit[phrase]:
                units.append((end - start, start, phrase))
        # Of two that overlap, the longer holds, and then the later: dar um fim de semana.
        for length, start, phrase in sorted(units, reverse=True):
            span = slice(start, start + length)
            if not any(token.multiword for token in found[span]):
                found[span] = [_new_token((*token[:8], phrase)) for token in found[span]]


def _mark_auxiliaries(found: list[AnalysedToken]) -> None:
    for at, token in enumerate(found):
        if token.upos == "VERB" and (kinds := _AUXILIARIES.get(token.lemma)):
            for after in found[at + 1 : at + 4]:
                if after.pos == "verb" and after.features.endswith(kinds):
                    found[at] = token._replace(upos="AUX")
                if after.upos not in ("ADV", "PRON"):
                    break


def analyser(now: Snapshot) -> TextAnalyser:
    return now.derived(TextAnalyser)


def as_row(token: AnalysedToken, line: int = 1) -> dict[str, Any]:
    """Return a token as the command and the route give it."""
    return {"line": line, **token._asdict(), "parts": [part._asdict() for part in token.parts]}
