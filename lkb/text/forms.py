"""The forms of a word, and other words in the same form."""

from collections.abc import Callable, Iterable

from lkb.graph.snapshot import Snapshot
from lkb.graph.variety import parse_variety
from lkb.graph.vocabulary import checked_word
from lkb.morphology import inflection
from lkb.morphology.analyses import Analysis
from lkb.morphology.clitics import attach, bare_verbs, pronouns_of
from lkb.morphology.endings import inflections
from lkb.morphology.frequency import forms_in_use
from lkb.morphology.normal_form import in_case_of
from lkb.morphology.rules import Features, parse_features
from lkb.pos import ADJECTIVE, NAMES, NOUN, VERB, parse_pos
from lkb.records import AnalysedToken, Form, Related

# How far behind the best analysis another may be, as a power of ten, and still be listed.
_AS_LIKELY = 0.8


def _analyses(now: Snapshot, word: str, pos: int) -> list[Analysis]:
    """Return the analyses that someone who types `word` alone may mean."""
    text = checked_word(word)
    found = [one for one in now.vocabulary.analyses(text) if one.pos == (pos or one.pos)]
    if not pos and not any(one.entry for one in found) and text not in forms_in_use():
        found = [one for one in found[:1] if one.pos == VERB]
    meant = {entry.id for entry in now.vocabulary.entries(word, pos)}
    return [one for one in found if one.entry and one.entry.id in meant] or found


def _speller(now: Snapshot, variety: str | None) -> Callable[[Analysis], str]:
    spell = now.lookup.speller(variety)

    def spelled(one: Analysis) -> str:
        same_word = one.entry and one.lemma[-1] == one.entry.word[-1]
        return spell(one.entry.word) if variety and one.entry and same_word else one.lemma

    return spelled


def forms(now: Snapshot, word: str, pos: str | None, variety: str | None) -> list[Form]:
    word = now.vocabulary.correction(word) or word
    wanted, text = parse_pos(pos), checked_word(word)
    found, spelled = _analyses(now, word, wanted) if text else [], _speller(now, variety)
    likely = [one for one in found if one.score > found[0].score - _AS_LIKELY]
    lemmas = [(spelled(one), one.pos) for one in likely]
    if wanted and text and not lemmas:
        lemmas = [(text, wanted)]
    if text.partition(" ")[0].endswith("r-se") and wanted in (0, VERB):
        lemmas = [(text, VERB)]
    name = parse_variety(variety)
    return [
        Form(form, lemma, NAMES[kind], features)
        for lemma, kind in dict.fromkeys(lemmas)
        for form, features in inflection.paradigm(lemma, kind)
        if not (name == "pt-BR" and "Past" in features and form.endswith("ámos"))
    ]


def inflect(
    now: Snapshot, lemma: str, pos: str | None, features: Features, variety: str | None
) -> str | None:
    text, kind, wanted = checked_word(lemma), parse_pos(pos), parse_features(features)
    if not text:
        return None
    is_verbal = not wanted.keys().isdisjoint(("Mood", "Tense", "VerbForm", "Person"))
    own = [one for one in now.vocabulary.analyses(text) if one.lemma == text]
    kind = kind or (VERB if is_verbal or not own else own[0].pos)
    if variety and own:
        text = _speller(now, variety)(own[0])
    if kind == NOUN and wanted.get("Gender") == "Fem" and text.endswith(("o", "ês")):
        # A noun that is as much an adjective has the adjective's feminine: a tibetana.
        is_adjective = any(one.pos == ADJECTIVE and one.score > own[0].score - 0.5 for one in own)
        if is_adjective and inflection.noun_gender(text) != "Fem" and not text.endswith("ão"):
            kind = ADJECTIVE
    form = inflection.inflect(text, kind, wanted, parse_variety(variety) == "pt-PT")
    if form and lemma.isupper() and form == text + "s":
        return lemma.strip() + "s"  # CDs
    return form and in_case_of(lemma.strip(), form)


def like(
    typed: str, lemma: str, pos: int, features: str, other: str, variety: str | None = None
) -> str | None:
    """Return the lemma `other` in the form that `typed`, a form of `lemma`, has."""
    wanted = parse_features(features)
    wanted.pop("Degree", None)
    if pos == NOUN and (is_plural_only(lemma) and not inflection.is_plural_noun(other)):
        wanted.pop("Number", None)
    if pos == NOUN and wanted.get("Gender") == "Fem" and not names_a_female(lemma):
        del wanted["Gender"]
    pronouns = pronouns_of(typed) if pos == VERB and bare_verbs(typed) else []
    if pronouns:
        verb, _, rest = inflection.split_verb(other)
        other = verb + rest
    european = parse_variety(variety) == "pt-PT" or "ámo" in typed
    form = inflection.inflect(other, pos, wanted, european)
    if form and pronouns:
        head, space, rest = form.partition(" ")
        splits = "Cnd" in features or ("Mood=Ind" in features and "Fut" in features)
        return attach(head, pronouns, splits) + space + rest
    return form


def is_plural_only(lemma: str) -> bool:
    """Return whether a noun's plural names one thing, as óculos does."""
    return lemma in ("óculos", "calças", "férias", "costas", "cuecas", "calções", "parabéns")


def is_a_feminine(noun: str) -> bool:
    """Return whether a noun is the feminine of another, as autora is."""
    return any(
        rule.pos == NOUN and inflection.inflect(masculine, NOUN, {"Gender": "Fem"}) == noun
        for masculine, rule in inflections().candidates(noun)
    )


def names_a_female(noun: str) -> bool:
    """Return whether a noun in the feminine stands for a woman or a female."""
    is_listed = noun in ("mulher", "rapariga", "mãe", "dama")
    return is_listed or inflection.noun_gender(noun) is None or is_a_feminine(noun)


def in_form_of(
    now: Snapshot,
    word: str,
    answers: Iterable[Related],
    pos: str | None,
    variety: str | None,
    token: AnalysedToken | None = None,
) -> list[Related]:
    """Inflect each answer as `word` is, or as `token` is where a text shows its form."""
    typed = checked_word(token.text if token else word)
    options = [one[1:4] for one in _analyses(now, word, parse_pos(pos))]
    if token and token.pos in NAMES.values():
        options = [(token.lemma.lower(), parse_pos(token.pos), token.features)]
    found: dict[tuple[str, str], Related] = {}
    for answer in answers:
        kind = parse_pos(answer.pos if answer.pos in NAMES.values() else None)
        fitting = [one for one in options if one[1] == kind] or options
        form: str | None = answer.word
        if fitting and (kind in (0, fitting[0][1]) or VERB not in (kind, fitting[0][1])):
            form = like(typed, *fitting[0], answer.word, variety)
        if form and form != typed:
            found.setdefault((form, answer.relation), answer._replace(word=form))
    return list(found.values())
