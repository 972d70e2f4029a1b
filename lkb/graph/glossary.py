"""Reading a user's glossary as relations."""

import re
from collections.abc import Iterator

from lkb.errors import InputError, LimitError
from lkb.graph.editing import Triple, checked_triple
from lkb.graph.snapshot import Snapshot
from lkb.io.tables.read import Role, Row, Table, TableOptions, read_table
from lkb.io.tables.roles import cell_text, numbered
from lkb.paths import StrPath
from lkb.relations import BY_NAME, parse_relation

MAX_RELATIONS = 500_000
# A comma between digits is a decimal one, as in "garrafa de 1,5 l".
_LIST_SEPARATOR = re.compile(r"[;|\n]|(?<!\d),|,(?!\d)")


def _is_relation(text: str) -> bool:
    try:
        parse_relation(text)
    except InputError:
        return False
    return True


_NAMES = "word palavra term termo"
_ROLES = (
    Role("a", f"{_NAMES} {numbered(_NAMES, 1)} source origem subject"),
    Role("relation", "relação rel type tipo", required=False, accepts=_is_relation),
    Role(
        "b",
        f"{numbered(_NAMES, 2)} related relacionada relacionado other target destino object "
        + " ".join(
            f"{name} {name}s"
            for name in (
                "synonym",
                "sinónimo",
                "antonym",
                "antónimo",
                "hypernym",
                "hiperónimo",
                "hyponym",
                "hipónimo",
            )
        ),
    ),
)


def _answer_columns(table: Table, default: str) -> dict[int, str]:
    """Return each column of answers with its relation, which its header may name."""
    others = [i for i in range(len(table.columns)) if i not in table.positions.values()]
    named = {
        i: name for i in [table.positions["b"], *others] if _is_relation(name := table.columns[i])
    }
    if "relation" in table.positions:
        return {table.positions["b"]: named.get(table.positions["b"], default)}
    return {table.positions["b"]: default} | named


def _row_triples(table: Table, row: Row, columns: dict[int, str]) -> Iterator[Triple]:
    word, relation, _ = row.values
    answers = [
        (relation or named, answer.strip())
        for column, named in columns.items()
        for answer in _LIST_SEPARATOR.split(cell_text(row.cells[column]))
        if answer.strip()
    ]
    if not answers:
        raise InputError(f"{word!r} has no related word")
    if "relation" not in table.positions and row.values[2].lower() in BY_NAME:
        raise InputError(
            f"{row.values[2]!r} is a relation, but the first row was read as a header of words; "
            "give --no-header"
        )
    for index, cell in enumerate(row.cells):
        unnamed = table.columns[index] == f"column{index + 1}" and index > table.positions["b"]
        if unnamed and cell_text(cell) and "relation" not in table.positions:
            raise InputError(
                f"{row.values[2]!r} is not a relation; a row is word, relation, word, or two "
                "words. Name the columns in a header if there are more"
            )
    return ((word, named, answer) for named, answer in answers)


def read_glossary(
    snapshot: Snapshot, file: StrPath, relation: str, options: TableOptions | None
) -> tuple[list[Triple], list[str]]:
    """Return the relations, and notes on how the file was read."""
    triples: list[Triple] = []
    with read_table(file, _ROLES, options) as table:
        columns = _answer_columns(table, parse_relation(relation).name)
        for row in table:
            try:
                triples += (checked_triple(snapshot, *t) for t in _row_triples(table, row, columns))
            except InputError as error:
                raise InputError(
                    f"{table.place(row.line)}: {error}. Nothing was imported"
                ) from None
            if len(triples) > MAX_RELATIONS:
                raise LimitError(f"{table.name} has more than {MAX_RELATIONS:,} relations")
    return triples, table.notes
