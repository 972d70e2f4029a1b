"""Other ways to say a sentence: synonyms that surely fit, set phrases and changes of grammar."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import combinations, islice
from typing import TYPE_CHECKING, NamedTuple

from lkb.context.disambiguation import Target, ranked, target
from lkb.context.substitution import FEATURES, Option, best_options, variety_of
from lkb.morphology import inflection
from lkb.morphology.lists import rows, word_set
from lkb.morphology.normal_form import normalise, unaccented
from lkb.morphology.orthography import respell
from lkb.morphology.rules import parse_features
from lkb.pos import VERB
from lkb.text.candidates import written_out
from lkb.text.phrases import Phrases
from lkb.text.rewriting import Rewriting

if TYPE_CHECKING:
    from lkb.knowledge_base import KnowledgeBase

_MARKS = {"": None, "PT": "pt-PT", "BR": "pt-BR"}
# Verbs that mean little by themselves, so that no synonym is safe.
_LIGHT = word_set(
    "ser estar ter haver ir vir fazer dar ficar poder dever querer precisar conseguir"
)
_OPENERS = word_set(", . ! ? ; : e mas olá oi então eu")
_COURTESIES = word_set("favor gentileza olá oi obrigado bom boa tchau valeu")
_QUESTION_WORDS = word_set(
    "que quê quem qual quais quando quanto quanta quantos quantas como onde porque cadê"
)
_PERIODS = word_set("mês semana ano manhã tarde noite")
# Verbs that open a sentence before their subject: falta a fatura.
_NO_COMMANDS = _LIGHT | word_set(
    "faltar aparecer chegar existir acontecer dizer parecer sair custar demorar sobrar restar "
    "bastar ocorrer surgir doer caber constar continuar começar acabar seguir valer cair vencer"
)
_SURE_SENSE, _LEAST_ZIPF, _LEAST_COSINE = 0.7, 3.0, 0.3
_SYNONYMS_OF_A_WORD, _MOST_CHANGES, _MOST_TOKENS = 2, 24, 120
# How much each kind of change is worth to someone who wants new training sentences.
_SYNONYM, _PHRASE, _GRAMMAR, _PADDING = 1.0, 0.9, 0.45, 0.3
_NEXT_OF_ITS_KIND = 0.85


class Change(NamedTuple):
    worth: float
    span: range
    apply: Callable[[Rewriting], object]
    """Returns None if the change cannot be made."""
    is_lexical: bool = False


class Rewording(NamedTuple):
    text: str
    is_lexical: bool
    """Whether a word gave way to a synonym, which may yet change the meaning."""


class _Group(NamedTuple):
    before: str
    place: str
    phrases: list[tuple[str, str | None]]


@cache
def _set_phrases() -> Phrases[list[_Group]]:
    found: dict[tuple[str, ...], list[_Group]] = {}
    for before, place, items in rows("rewordings.tsv"):
        marked = [item.partition("/")[::2] for item in items.split(", ")]
        written = [(phrase, _MARKS[mark]) for phrase, mark in marked if phrase[0] != "<"]
        for phrase, _ in marked:
            others = [other for other in written if other[0] != phrase]
            key = tuple(unaccented(phrase.lstrip("<")).split())
            found.setdefault(key, []).append(_Group(before, place, others))
    return Phrases(found.items())


class _Changes(Rewriting):
    """Finds the changes that a text allows."""

    def __init__(self, kb: "KnowledgeBase", text: str, variety: str | None) -> None:
        tokens = kb.analyse(text)
        super().__init__(text, tokens, variety or variety_of(tokens))
        self._kb, self._is_question = kb, "?" in text

    def fresh(self) -> Rewriting:
        return Rewriting(self._text, self.tokens, self._variety)

    def _follows(self, kind: str, at: int, is_contracted: bool) -> bool:
        at += self.word(at) in ("me", "te", "se", "nos", "lhe")
        features = self.tokens[at].features if self._has(at) else ""
        if kind == "noun":
            return is_contracted or self._upos(at) in ("DET", "NOUN", "PROPN", "NUM")
        if kind == "adjective":
            return self._upos(at) == "ADJ"
        if kind == "clause":
            return at > 3 and not self._is_question and self._has(at + 1)
        if kind == "verb":
            at += self.word(at) == "eu"
            return self._has(at) and "Mood=Ind" in self.tokens[at].features and self._is_question
        return kind == "any" or (features.endswith("VerbForm=Inf") and not is_contracted)

    def set_phrases(self) -> Iterator[Change]:
        forms = [unaccented(written_out(token.text)) for token in self.tokens]
        lemmas = [
            token.lemma if token.parts and token.upos == "ADP" else form
            for token, form in zip(self.tokens, forms, strict=True)
        ]
        done = 0
        matches = sorted(_set_phrases().matches(forms, lemmas), key=lambda m: (m.start, -m.end))
        for start, end, groups in matches:
            opens = start == 0 or self.word(start - 1) in _OPENERS
            is_contracted = forms[end - 1] != lemmas[end - 1] and self._upos(end - 1) == "ADP"
            for before, place, phrases in groups if start >= done else ():
                is_placed = place == "any" or (opens and (place == "start" or self._is_question))
                if is_placed and self._follows(before, end, is_contracted):
                    done, span = end, range(start, end)
                    fitting = [one for one, variety in phrases if variety in (None, self._variety)]
                    for rank, phrase in enumerate(fitting):
                        apply = partial(Rewriting.rephrase, span=span, phrase=phrase)
                        yield Change(_PHRASE * _NEXT_OF_ITS_KIND**rank, span, apply)
                    break

    def _units(self) -> Iterator[range]:
        """Yield each content word, and each multiword as one."""
        at = 0
        while at < len(self.tokens):
            token = self.tokens[at]
            span = range(at, at + len((token.multiword or "").split() or [""]))
            # In cartão de crédito or plano família, the second noun is part of a name.
            is_bare = self.word(at - 1) == "de" and self._upos(at - 2) == "NOUN"
            is_term = token.upos == "NOUN" and (is_bare or self._upos(at - 1) == "NOUN")
            is_term |= (
                token.upos == "NOUN" and self.word(at + 1) == "de" and self._upos(at + 2) == "NOUN"
            )
            is_light = token.lemma in _LIGHT or is_term
            is_open = token.pos in ("noun", "verb", "adjective", "adverb")
            if (token.multiword and is_open) or (
                token.upos in ("NOUN", "VERB", "ADJ") and not is_light
            ):
                yield span
            at = span.stop

    def synonyms(self) -> Iterator[Change]:
        for span in self._units():
            options = best_options(self._kb, Target(self.tokens, span), self._variety)
            safe = (option for option in options if self._is_safe(span, option))
            for rank, (lemma, gender, *_) in enumerate(islice(safe, _SYNONYMS_OF_A_WORD)):
                apply = partial(Rewriting.replace, span=span, lemma=lemma, gender=gender)
                yield Change(_SYNONYM * _NEXT_OF_ITS_KIND ** (2 * rank), span, apply, True)

    def _is_safe(self, span: range, option: Option) -> bool:
        """Return whether the words are close, and each is plainly in a sense that has the other."""
        token, known = self.tokens[span[0]], dict(zip(FEATURES, option.features, strict=True))
        is_common = known["zipf"] >= _LEAST_ZIPF and not known["restricted"]
        # A verb's synonyms seldom go with the same objects, so only its closest will do.
        is_close = known["usage cosine"] >= _LEAST_COSINE and (
            token.pos != "verb" or known["place in the core sense"] >= _SURE_SENSE
        )
        if not (known["core sense"] >= _SURE_SENSE and is_common and is_close):
            return False
        # Mudar de casa is not alterar de casa.
        if token.pos == "verb" and self.word(span.stop) in ("de", "em", "por"):
            return False
        draft = self.fresh()
        if (form := draft.replace(span, option.lemma, option.gender)) is None:
            return False
        own = respell(token.multiword or token.lemma.lower())
        back = ranked(self._kb, option.lemma, target(self._kb, form, str(draft)), token.pos, None)
        listing = [
            one for one in back if one.sense.example and set(own) & set(one.sense.members[:4])
        ]
        return sum(one.probability for one in listing) >= _SURE_SENSE

    def grammar(self) -> Iterator[Change]:
        for at, token in enumerate(self.tokens):
            here, features = range(at, at + 1), parse_features(token.features)
            is_possessive = token.upos == "DET" and features.get("PronType") == "Prs"
            if is_possessive and self._upos(at + 1) == "NOUN":
                yield from self._possessive(at, features)
            is_mine = (features.get("Person"), features.get("Number")) == ("1", "Sing")
            if is_mine and token.pos == "verb" and features.get("Mood") == "Ind":
                start = at - (self.word(at - 1) in ("não", "já", "nunca"))
                if start == 0:
                    yield Change(_PADDING, range(-1, at + 1), partial(_open_with, words="eu"))
                elif start == 1 and self.word(0) == "eu":
                    yield Change(
                        _PADDING, range(1), partial(Rewriting.rephrase, span=range(1), phrase="")
                    )
            is_future = features.get("Tense") == "Fut" and features.get("Mood") == "Ind"
            if (
                is_future
                and not token.parts
                and token.lemma != "ir"
                and self._upos(at - 1) != "PRON"
            ):
                going = inflection.inflect("ir", VERB, features | {"Tense": "Pres"})
                phrase = f"{going} {token.lemma}"
                yield Change(_GRAMMAR, here, partial(Rewriting.rephrase, span=here, phrase=phrase))

    def _possessive(self, at: int, features: dict[str, str]) -> Iterator[Change]:
        """O meu cartão and meu cartão are both right in Brazil; Portugal has only the first."""
        article = ("a" if features["Gender"] == "Fem" else "o") + "s" * (
            features["Number"] == "Plur"
        )
        if self.word(at - 1) == article and self._upos(at - 1) == "DET":
            if self._variety != "pt-PT" and self.word(at - 2) not in (
                "todo",
                "toda",
                "todos",
                "todas",
            ):
                span = range(at - 1, at + 1)
                yield Change(
                    _PADDING, span[:1], partial(Rewriting.rephrase, span=span[:1], phrase="")
                )
        elif at == 0 or self._upos(at - 1) in ("VERB", "AUX"):
            yield Change(_PADDING, range(at, at + 1), partial(_with_article, at=at))

    def sentence(self) -> Iterator[Change]:
        """Yield the changes to a text of one sentence as a whole."""
        opening, last = (
            range(-1, 0),
            len(self.tokens) - (self._upos(len(self.tokens) - 1) == "PUNCT"),
        )
        if not last or any(token.text in ".?!:;" for token in self.tokens[:last]):
            return
        first, said = self.tokens[0], {token.lemma.lower() for token in self.tokens}
        is_plain = said.isdisjoint(_COURTESIES) and "," not in said
        asks = self._is_question and is_plain and first.lemma.lower() not in ("e", "mas", "ou")
        is_request = first.lemma in ("poder", "conseguir") and "Person=1" not in first.features
        if asks and not is_request and said.isdisjoint(("saber", "será")):
            link = "" if said & _QUESTION_WORDS else " se"
            if not link and _QUESTION_WORDS.isdisjoint(map(self.word, range(2))):
                return
            for rank, words in enumerate(("gostaria de saber", "queria saber")):
                apply = partial(_reframe, words=words + link, stop=".")
                yield Change(_GRAMMAR * 1.5 * _NEXT_OF_ITS_KIND**rank, opening, apply)
            if link:
                yield Change(_GRAMMAR, opening, partial(_open_with, words="será que"))
        command = self._command() if is_plain and not self._is_question else None
        if command:
            yield Change(_PHRASE, range(-1, 1), partial(_reframe, words="", stop="?", verb=command))
        if is_plain and (asks or command or first.lemma in ("querer", "precisar")):
            yield Change(_PADDING, opening, partial(_open_with, words="por favor,"))
        verbs = [at for at, token in enumerate(self.tokens) if "VerbForm=Fin" in token.features]
        if len(verbs) == 1 and is_plain and not self._is_question:
            yield from self._word_order(verbs[0], last)
        if is_plain:
            yield Change(_PADDING / 2, range(-1, last + 1), partial(_open_with, words="olá,"))

    def _command(self) -> str | None:
        """Return pode desligar for a text that opens with desligue."""
        first = self.tokens[0]
        if (
            first.upos != "VERB"
            or first.parts
            or first.lemma in _NO_COMMANDS
            or self._upos(1) != "DET"
        ):
            return None
        for person, modal in (("2", "podes"), ("3", "pode")):
            features = {"Mood": "Imp", "Number": "Sing", "Person": person}
            if inflection.inflect(first.lemma, VERB, features) == self.word(0):
                return f"{modal if self._variety != 'pt-BR' else 'pode'} {first.lemma}"
        return None

    def _word_order(self, verb: int, last: int) -> Iterator[Change]:
        whole = range(-1, last)
        size = (
            2 if self.word(last - 2) in ("este", "esta") and self.word(last - 1) in _PERIODS else 1
        )
        is_a_time = size == 2 or self.word(last - 1) in ("hoje", "ontem", "amanhã", "agora")
        is_free = self._upos(last - size - 1) not in ("ADP", "ADV", "DET", "CCONJ", "AUX")
        has_one_verb = sum(token.upos == "VERB" for token in self.tokens) <= 1
        if (
            is_a_time
            and is_free
            and has_one_verb
            and verb < last - size
            and self._upos(0) != "VERB"
        ):
            yield Change(_GRAMMAR, whole, partial(_front, span=range(last - size, last)))
        token, participle = self.tokens[verb], self.tokens[last - 1]
        is_passive = token.lemma == "ser" and "Past" in token.features and verb == last - 2
        if is_passive and participle.features.endswith("Part") and self._upos(0) == "DET":
            is_simple = all(t.upos in ("DET", "NOUN", "ADJ", "ADP") for t in self.tokens[:verb])
            features = {"Tense": "Past", "Number": "Plur"}
            if is_simple and (active := inflection.inflect(participle.lemma, VERB, features)):
                yield Change(_PHRASE, whole, partial(_front, span=range(verb, last), words=active))


def _front(rewriting: Rewriting, span: range, words: str = "") -> str:
    words = words or " ".join(map(rewriting.word, span))
    rewriting.changes.update(dict.fromkeys(span, ""))
    return _open_with(rewriting, words)


def _reframe(rewriting: Rewriting, words: str, stop: str, verb: str = "") -> str:
    """Open a sentence with other words, or another verb, and end it with another stop."""
    last = len(rewriting.tokens) - 1
    if verb:
        rewriting.set(0, verb)
    if rewriting.tokens[last].upos == "PUNCT":
        rewriting.changes[last] = stop
    elif stop == "?":
        rewriting.changes[last] = rewriting.changes.get(last, rewriting.tokens[last].text) + stop
    return _open_with(rewriting, words) if words else verb


def _open_with(rewriting: Rewriting, words: str) -> str:
    first = rewriting.tokens[0]
    now = rewriting.changes.get(0, first.text)
    rest = now if first.upos == "PROPN" or now[1:].isupper() else now[:1].lower() + now[1:]
    rewriting.changes[0] = (
        f"{words.capitalize() if first.text[0].isupper() else words} {rest}".strip()
    )
    return words


def _with_article(rewriting: Rewriting, at: int) -> str:
    # A new noun may have changed the possessive, which then shows the article: a minha.
    possessive = rewriting.word(at)
    article = ("a" if possessive.endswith(("a", "as")) else "o") + "s" * possessive.endswith("s")
    rewriting.set(at, f"{article} {possessive}")
    return article


def _apart(a: Change, b: Change) -> bool:
    return a.span.stop <= b.span.start or b.span.stop <= a.span.start


def rewordings(kb: "KnowledgeBase", text: str, variety: str | None) -> Iterator[Rewording]:
    """Yield rewordings, the best first. Each prefers changes that those before it lack."""
    finder = _Changes(kb.frozen(), text, variety)
    if not 0 < len(finder.tokens) <= _MOST_TOKENS:
        return
    phrases = list(finder.set_phrases())
    synonyms = [one for one in finder.synonyms() if all(_apart(one, other) for other in phrases)]
    changes = [*phrases, *synonyms, *finder.grammar(), *finder.sentence()]
    changes = sorted(changes, key=lambda change: -change.worth)[:_MOST_CHANGES]
    places = range(len(changes))
    # One synonym at a time: each is a risk.
    plans = [(n,) for n in places] + [
        (n, m)
        for n, m in combinations(places, 2)
        if _apart(changes[n], changes[m]) and not (changes[n].is_lexical and changes[m].is_lexical)
    ]
    worth, seen = [change.worth for change in changes], {normalise(text)}
    while plans:
        plan = max(plans, key=lambda plan: max(worth[n] for n in plan) - 0.01 * len(plan))
        plans.remove(plan)
        rewriting = finder.fresh()
        # From the right, as a phrase's preposition joins the article that a new noun has.
        steps = sorted((changes[n] for n in plan), key=lambda c: (not c.is_lexical, -c.span.start))
        made = all(step.apply(rewriting) is not None for step in steps)
        if made and (key := normalise(new := str(rewriting))) not in seen:
            seen.add(key)
            for n in plan:
                worth[n] *= 0.4
            yield Rewording(new, any(step.is_lexical for step in steps))
