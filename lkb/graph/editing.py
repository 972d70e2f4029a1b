"""Turning what the user types, or a glossary, into edits."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from lkb.errors import InputError
from lkb.graph.overlay import Overlay
from lkb.graph.snapshot import Snapshot
from lkb.graph.vocabulary import checked_word
from lkb.morphology.normal_form import unaccented
from lkb.records import Edit
from lkb.relations import BY_CODE, BY_NAME, parse_relation
from lkb.storage.edits import changing_edits

Triple = tuple[str, str, str]
Change = tuple[str, Triple]
"""The action, add or block, and its relation."""


class SameWordError(InputError):
    """Both ends of a relation are one word, perhaps in two spellings."""


def _stored_word(snapshot: Snapshot, text: str) -> str:
    """Return the word that an edit of `text` is about, which may be a new one."""
    form = checked_word(text)
    if not form or not form.isprintable():
        raise InputError(f"{text!r} is not a word" if form else "a word is empty")
    if exact := snapshot.overlay.spelled([form]):
        return exact[form].word
    # New terms look like inflections by chance, so only the surest readings are taken: missing
    # accents, and plurals. A name such as "Teams" is never a plural.
    plural = form.endswith("s") and text == text.lower()
    for entry in snapshot.vocabulary.entries(form, 0)[:1]:
        noun, verb, adjective, _ = entry.pos_votes
        if unaccented(entry.word) == form or (plural and noun + adjective > verb):
            return entry.word
    return form


def checked_triple(snapshot: Snapshot, a: str, relation: str, b: str) -> Triple:
    first, second = _stored_word(snapshot, a), _stored_word(snapshot, b)
    if first == second:
        raise SameWordError(f"{a!r} and {b!r} are the same word, {first!r}")
    return first, parse_relation(relation).name, second


def blockable_triple(snapshot: Snapshot, a: str, relation: str, b: str) -> Triple:
    """Refuse unknown words: blocking a misspelling would seem to work and hide nothing."""
    words = []
    for text in (a, b):
        form = checked_word(text)
        known = [*snapshot.overlay.spelled([form]).values(), *snapshot.vocabulary.entries(form, 0)]
        if not known:
            raise InputError(f"{text!r} is not in the network, so there is nothing to block")
        words.append(known[0].word)
    return checked_triple(snapshot, words[0], relation, words[1])


def _either_way(a: str, relation: str, b: str) -> Triple:
    return min((a, relation, b), (b, BY_CODE[BY_NAME[relation].inverse].name, a))


def _in_force(overlay: Overlay, triples: list[Triple]) -> bool:
    """Tell whether an edit already bears on one of these relations."""
    entries = overlay.spelled({form for a, _, b in triples for form in (a, b)})
    known = ((entries[a].id, r, entries[b].id) for a, r, b in triples if {a, b} <= entries.keys())
    changes_to = cache(overlay.changes_to)
    return any((BY_NAME[relation].code, b) in changes_to(a) for a, relation, b in known)


def record(snapshot: Snapshot, changes: list[Change]) -> list[Edit]:
    """Save all the edits or none. One that is already in force is returned, not repeated."""
    with changing_edits(snapshot.edits_path) as log:
        overlay = Overlay.load(snapshot.database, log)
        triples = [triple for _, triple in changes]
        earlier = log.edits if overlay.has_edits and _in_force(overlay, triples) else []
        in_force = {_either_way(edit.a, edit.relation, edit.b): edit for edit in earlier}
        recorded, new, batch = {}, list[Edit](), overlay.index.next_id
        for action, triple in changes:
            key = _either_way(*triple)
            if key not in in_force or in_force[key].action != action:
                in_force[key] = Edit(batch + len(new), action, *triple, batch)
                new.append(in_force[key])
            recorded[key] = in_force[key]
        if new:
            index = overlay.after(new).index
            log.append(new).write_index(snapshot.database.meta["content_id"], index)
    return list(recorded.values())


def undo(path: Path, numbers: Iterable[int]) -> list[Edit]:
    """Take back the edits with these numbers, or the last batch if none is given."""
    with changing_edits(path) as log:
        edits = log.edits
        if not edits:
            raise InputError("there is no edit to undo")
        chosen = set(numbers) or {edit.id for edit in edits if edit.batch == edits[-1].batch}
        if unknown := chosen - {edit.id for edit in edits}:
            raise InputError(f"there is no edit {unknown.pop()!r}; `lkb edits` lists them")
        log.replace([edit for edit in edits if edit.id not in chosen])
    return [edit for edit in edits if edit.id in chosen]
