"""Hits that look like the query and are not: its opposite, its reverse, or its frame alone."""

from lkb.morphology.lists import word_set
from lkb.morphology.normal_form import unaccented
from lkb.text.reader import PAUSE
from lkb.text.tokens import NEGATIONS
from sts.alignment.items import Item, is_participle
from sts.alignment.words import FUNCTION_WORDS, Word
from sts.search.differences import Comparer, Differences, look_alike
from sts.search.features import Reading
from sts.search.questions import FRAME_WORDS, cues_like
from sts.search.terms import term
from sts.search.word_order import REVERSED

OPPOSITE, DIFFERENT = "opposite", "different"
_LITTLE_WORDS = FUNCTION_WORDS | FRAME_WORDS
_LITTLE_TERMS = frozenset(map(term, _LITTLE_WORDS))
_POLAR = word_set("já ainda sempre alguém algo algum alguma") | {PAUSE}
_NEGATING = ("des", "in", "im", "ir", "i", "anti")
_CONTRASTING = (word_set("in im ex"), word_set("hipo hiper"), word_set("up down"))
_PAST = ("ei", "ou", "eu", "iu", "aram", "eram", "iram")
_LEAST_CONFIDENCE, _SHORTEST_ROOT, _MOST_REPLACED = 0.5, 4, 2
_MOST_ADDED, _MOST_PHRASINGS = 4, 12


def _content(items: list[Item]) -> list[Item]:
    return [item for item in items if item.text not in _LITTLE_WORDS]


def _by_prefix(a: str, b: str) -> bool:
    """Tell ativar from desativar, and importar from exportar."""
    if any(x == prefix + y for x, y in ((a, b), (b, a)) for prefix in _NEGATING):
        return min(len(a), len(b)) > _SHORTEST_ROOT
    return any(
        a.startswith(ours) and b == theirs + a[len(ours) :] and len(a) - len(ours) >= _SHORTEST_ROOT
        for prefixes in _CONTRASTING
        for ours in prefixes
        for theirs in prefixes - {ours}
    )


def _is_done(word: Word) -> bool:
    return is_participle(word) or (word.lemma.endswith("r") and word.text.endswith(_PAST))


def _in_one_slot(a: Item, b: Item, found: Differences) -> bool:
    """Whether the same shared words come before each."""
    shared = [(x, y) for x, y, _ in found.pairs if x.text not in _LITTLE_WORDS]
    return all((x.place < a.place) == (y.place < b.place) for x, y in shared)


def _are_opposites(a: Item, b: Item, comparer: Comparer, in_one_slot: bool) -> bool:
    """`cartão bloqueado` is no opposite of `desbloquear o cartão`, but the reason to ask."""
    if _is_done(a.word) != _is_done(b.word) or (b.denied and not a.denied):
        return False
    relations = comparer.relations((a.word, b.word))
    if "synonym" not in relations and _by_prefix(*(unaccented(i.word.lemma) for i in (a, b))):
        return True
    antonym = relations.get("antonym", 0)
    opposed = antonym >= max(_LEAST_CONFIDENCE, relations.get("synonym", 0))
    return opposed and in_one_slot and not a.denied


def _differ_in_negation(found: Differences) -> bool:
    ours, theirs = (sum(item.text in NEGATIONS for item in side) for side in found[1:3])
    return ours != theirs or any(a.denied != b.denied for a, b, _ in found.pairs)


def conflict(found: Differences, comparer: Comparer) -> str | None:
    """Return how two texts clash in what they share, if they do."""
    ours, theirs = _content(found.only_a), _content(found.only_b)
    shared = len(_content([a for a, *_ in found.pairs]))
    if min(len(ours), len(theirs)) > shared + 1:
        return None
    pairs = [(a, b, _in_one_slot(a, b, found)) for a in ours for b in theirs]
    close = max(len(ours), len(theirs)) <= shared + 1
    if any(_are_opposites(a, b, comparer, slot and close) for a, b, slot in pairs):
        return OPPOSITE
    rest = {item.text for item in found.only_a + found.only_b} - NEGATIONS - _POLAR
    if not rest and _differ_in_negation(found):
        return OPPOSITE
    if (found.reversed and len(ours) + len(theirs) <= shared) or (found.scrambled and not rest):
        return REVERSED
    for a, b, slot in pairs if close else ():
        if slot and (
            (a.text[0].isdecimal() and b.text[0].isdecimal()) or look_alike(a.word, b.word)
        ):
            return DIFFERENT
    return None


def _are_related(a: Item, b: Item, comparer: Comparer) -> bool:
    shorter, longer = sorted((unaccented(a.text), unaccented(b.text)), key=len)
    if longer.startswith(shorter) and not comparer.aligner.reader.is_word(shorter):
        return True
    return b.word.lemma in cues_like(a.word) or any(
        confidence >= _LEAST_CONFIDENCE and name not in ("antonym", "co-hyponym")
        for name, confidence in comparer.relations((a.word, b.word)).items()
    )


def _shares_only_a_frame(found: Differences, comparer: Comparer) -> bool:
    """Whether one text is the other with a word or two replaced by unrelated ones."""
    ours, theirs = _content(found.only_a), _content(found.only_b)
    if not ours or not theirs or max(len(ours), len(theirs)) > _MOST_REPLACED:
        return False
    if len(found.pairs) < max(len(found.only_a), len(found.only_b)):
        return False
    return all(
        _in_one_slot(a, b, found) and not _are_related(a, b, comparer) for a in ours for b in theirs
    )


def _is_close(query: Reading, text: Reading) -> bool:
    """A quick test, which spares most hits the comparison."""
    ours, theirs = (set(one.initials.terms) - _LITTLE_TERMS for one in (query, text))
    fewer, more = sorted((len(ours - theirs), len(theirs - ours)))
    return fewer <= _MOST_REPLACED and more <= fewer + _MOST_ADDED


def mismatch(
    query: Reading, hit: Reading, phrasings: list[Reading], comparer: Comparer, implied: bool
) -> str | None:
    """`phrasings` are all of the hit's entry. `implied` says that a model accepts the hit."""
    rivals = [text for text in phrasings[:_MOST_PHRASINGS] if text.text != hit.text]
    for text in [text for text in (hit, *rivals) if _is_close(query, text)]:
        found = comparer.compare(query.text, text.text)
        mark = conflict(found, comparer)
        if not mark and text is hit and not implied and _shares_only_a_frame(found, comparer):
            mark = DIFFERENT
        if not mark or (text is not hit and not (mark == OPPOSITE and _content(found.only_a))):
            continue
        others = [set(other.terms) for other in phrasings if other.text != text.text]
        ours, theirs = ({term(i.word.lemma) for i in _content(side)} for side in found[1:3])
        # An entry may cover both words, as ativar and desativar.
        if ours and ours <= set().union(*others):
            continue
        # A word that the other phrasings do without is an example, as a time or a place is.
        theirs = theirs or {text.terms[text.table()["weight"].argmax()]}
        if mark == OPPOSITE or 2 * sum(bool(theirs & other) for other in others) >= len(others):
            return mark
    return None
