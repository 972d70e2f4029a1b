"""Hits that look like the query and are not: its opposite, its reverse, or its frame alone."""

from lkb.morphology.lists import word_set
from lkb.morphology.normal_form import unaccented
from lkb.text.tokens import NEGATIONS
from sts.alignment.words import FUNCTION_WORDS, Word
from sts.search.differences import Comparer, Differences, Item, is_participle
from sts.search.questions import FRAME_WORDS

OPPOSITE, REVERSED, DIFFERENT = "opposite", "reversed", "different"
_NEGATING = ("des", "in", "im", "ir", "i", "anti")
_CONTRASTING = (
    word_set("in im ex e"),
    word_set("hipo hiper"),
    word_set("up down"),
    word_set("a re"),
)
_PAST = ("ei", "ou", "eu", "iu", "aram", "eram", "iram")
_LEAST_CONFIDENCE, _SHORTEST_ROOT, _MOST_REPLACED = 0.5, 4, 2


def _content(items: list[Item]) -> list[Item]:
    return [item for item in items if item.text not in FUNCTION_WORDS | FRAME_WORDS]


def _by_prefix(a: str, b: str) -> bool:
    """ativar and desativar, importar and exportar."""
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


def _are_opposites(a: Item, b: Item, comparer: Comparer) -> bool:
    """`cartão bloqueado` asks how to `desbloquear`, and so does `não consigo bloquear` not."""
    if _is_done(a.word) != _is_done(b.word) or a.denied != b.denied:
        return False
    relations = comparer.relations((a.word, b.word))
    if relations.get("antonym", 0) >= _LEAST_CONFIDENCE:
        return relations["antonym"] >= relations.get("synonym", 0)
    return "synonym" not in relations and _by_prefix(
        unaccented(a.word.lemma), unaccented(b.word.lemma)
    )


def _is_value(item: Item) -> bool:
    return item.text[0].isdecimal()


def conflict(found: Differences, comparer: Comparer) -> str | None:
    """Return how two texts clash in what they share, if they do."""
    ours, theirs = _content(found.only_a), _content(found.only_b)
    shared = len(_content([a for a, *_ in found.pairs]))
    if max(len(ours), len(theirs)) > shared + 3:
        return None
    if any(_are_opposites(a, b, comparer) for a in ours for b in theirs):
        return OPPOSITE
    bare = [[i for i in side if i.text not in NEGATIONS and i.text != ","] for side in found[1:3]]
    if not any(bare):
        negations = [
            sum(
                item.denied or item.text in NEGATIONS
                for item in [*own, *(p[n] for p in found.pairs)]
            )
            for n, own in enumerate((found.only_a, found.only_b))
        ]
        moved = any(a.denied != b.denied for a, b, _ in found.pairs)
        if moved or negations[0] != negations[1]:
            return OPPOSITE
    if len(ours) + len(theirs) <= shared and (
        found.reversed or (found.scrambled and not any(bare))
    ):
        return REVERSED
    if any(map(_is_value, ours)) and any(map(_is_value, theirs)):
        return DIFFERENT
    return None


def shares_only_a_frame(found: Differences, comparer: Comparer) -> bool:
    """Whether one text is the other with a word or two replaced by unrelated ones."""
    ours, theirs = _content(found.only_a), _content(found.only_b)
    if not ours or not theirs or max(len(ours), len(theirs)) > _MOST_REPLACED:
        return False
    if len(found.pairs) < max(len(found.only_a), len(found.only_b)):
        return False
    return not any(
        confidence >= _LEAST_CONFIDENCE and name not in ("antonym", "co-hyponym")
        for a in ours
        for b in theirs
        for name, confidence in comparer.relations((a.word, b.word)).items()
    )
