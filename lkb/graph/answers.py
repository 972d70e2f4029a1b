"""A word's stored answers, with the user's edits applied."""

from collections.abc import Collection, Iterable, Iterator

from lkb.graph.overlay import Overlay, endorsed
from lkb.storage.database import Database
from lkb.storage.layout import FACT, WORD_SEPARATOR, Fact, new_fact, packed_target

Row = Iterable[tuple[str, Fact]]


def _edited(code: int, row: Row, changes: dict[tuple[int, int], str | None]) -> Row:
    """Apply the changes that are about stored answers, and take them out of `changes`."""
    kept = []
    for answer, fact in row:
        if (code, fact.target) not in changes:
            kept.append((answer, fact))
        elif changes.pop((code, fact.target)):
            kept.append((answer, endorsed(fact)))
    return kept


class Answers:
    def __init__(self, database: Database, overlay: Overlay) -> None:
        self._database, self._changes = database, overlay.changes

    def rows(
        self, word: int, codes: frozenset[int] | None, best: int | None = None
    ) -> Iterator[tuple[int, Row]]:
        """Yield each relation of a word's id, with its answers.

        With `best`, what cannot be among that many best of its relation may be left out.
        """
        changes = dict(self._changes.get(word, {}))
        only = next(iter(codes)) if codes and len(codes) == 1 else None
        most = -1 if best is None or changes else best
        for code, words, packed in self._database.answers(word, only):
            if codes is None or code in codes:
                facts = FACT.iter_unpack(packed if most < 0 else packed[: most * FACT.size])
                row = zip(words.split(WORD_SEPARATOR, most), map(new_fact, facts), strict=False)
                yield code, _edited(code, row, changes) if changes else row
        for (code, target), added in changes.items():
            if added and (codes is None or code in codes):
                yield code, [(added, endorsed(Fact(target, 0, 0, 0, 0, 0)))]

    def relations_to(self, word: int, targets: Collection[int]) -> set[int]:
        """Return the relations that may lead to a target, without unpacking their facts."""
        ids = [packed_target(target) for target in targets]
        stored = self._database.answers(word, None)
        found = {code for code, _, packed in stored if any(map(packed.__contains__, ids))}
        return found.union(code for code, _ in self._changes.get(word, ()))
