"""Related words for the sense, and in the form, that a word has."""

from typing import TYPE_CHECKING

from lkb.errors import InputError
from lkb.records import Related
from lkb.relations import Relations
from lkb.text.forms import in_form_of

if TYPE_CHECKING:
    from lkb.knowledge_base import Filters, KnowledgeBase


def related_in_context(
    kb: "KnowledgeBase",
    word: str,
    relation: Relations,
    filters: "Filters",
    context: str | None,
    inflect: bool,
) -> list[Related]:
    asked, pos, variety, token = word, filters["pos"], filters["variety"], None
    if context is not None:
        from lkb.context.disambiguation import ranked, target

        if filters["sense"] is not None:
            raise InputError("give a sense, or a context that chooses one, but not both")
        where = target(kb, word, context)
        token = where.tokens[where.span[0]] if where.span and len(where.span) == 1 else None
        for best in ranked(kb, word, where, pos, variety)[:1]:
            asked, filters = best.word, filters | {"pos": best.pos, "sense": best.sense.number}
    found = kb.related(asked, relation, **filters)
    return in_form_of(kb.snapshot(), word, found, pos, variety, token) if inflect else found
