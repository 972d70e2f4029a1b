"""Hits that look like the query and are not: its opposite, its reverse, or its frame alone."""

from lkb.morphology.lists import word_set
from lkb.morphology.normal_form import unaccented
from lkb.text.reader import PAUSE
from lkb.text.tokens import NEGATIONS
from sts.alignment.words import FUNCTION_WORDS, Word
from sts.search.differences import Comparer, Differences, Item, is_participle
from sts.search.questions import FRAME_WORDS, cues_like

OPPOSITE, REVERSED, DIFFERENT = "opposite", "reversed", "different"
LITTLE_WORDS = FUNCTION_WORDS | FRAME_WORDS
_NEGATING = ("des", "in", "im", "ir", "i", "anti")
_CONTRASTING = (word_set("in im ex"), word_set("hipo hiper"), word_set("up down"))
_PAST = ("ei", "ou", "eu", "iu", "aram", "eram", "iram")
_LEAST_CONFIDENCE, _SHORTEST_ROOT, _MOST_REPLACED = 0.5, 4, 2


def _content(items: list[Item]) -> list[Item]:
    return [item for item in items if item.text not in LITTLE_WORDS]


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
    shared = [(x, y) for x, y, _ in found.pairs if x.text not in LITTLE_WORDS]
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
    rest = {item.text for item in found.only_a + found.only_b} - NEGATIONS - {PAUSE}
    if not rest and _differ_in_negation(found):
        return OPPOSITE
    if (found.reversed and len(ours) + len(theirs) <= shared) or (found.scrambled and not rest):
        return REVERSED
    values = (slot and a.text[0].isdecimal() and b.text[0].isdecimal() for a, b, slot in pairs)
    return DIFFERENT if close and any(values) else None


def _are_related(a: Item, b: Item, comparer: Comparer) -> bool:
    shorter, longer = sorted((unaccented(a.text), unaccented(b.text)), key=len)
    if longer.startswith(shorter) and len(longer) > len(shorter) + 2:
        return True
    return b.word.lemma in cues_like(a.word) or any(
        confidence >= _LEAST_CONFIDENCE and name not in ("antonym", "co-hyponym")
        for name, confidence in comparer.relations((a.word, b.word)).items()
    )


def shares_only_a_frame(found: Differences, comparer: Comparer) -> bool:
    """Whether one text is the other with a word or two replaced by unrelated ones."""
    ours, theirs = _content(found.only_a), _content(found.only_b)
    if not ours or not theirs or max(len(ours), len(theirs)) > _MOST_REPLACED:
        return False
    if len(found.pairs) < max(len(found.only_a), len(found.only_b)):
        return False
    return all(
        _in_one_slot(a, b, found) and not _are_related(a, b, comparer) for a in ours for b in theirs
    )
