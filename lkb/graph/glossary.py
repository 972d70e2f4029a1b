"""Reading a user's glossary, or a marked review sheet of search rules, as edits."""

import re
from operator import itemgetter

from lkb.errors import InputError, LimitError
from lkb.graph.editing import Change, SameWordError, Triple, checked_triple
from lkb.graph.snapshot import Snapshot
from lkb.io.tables.read import Role, Row, Table, TableOptions, read_table
from lkb.io.tables.roles import cell_text, header_key, numbered
from lkb.morphology.normal_form import unaccented
from lkb.paths import StrPath
from lkb.relations import BY_NAME, parse_relation

MAX_RELATIONS = 500_000
# A comma between digits is a decimal one, as in "garrafa de 1,5 l".
_LIST_SEPARATOR = re.compile(r"[;|\n]|(?<!\d),|,(?!\d)")
_BLANK = re.compile(
    r"[-–—?.…_/*\s]*|#?n[/.][ad]\.?|\(?(?:vazio|sem sin[óô]nimos?)\)?", re.IGNORECASE
)
_MARKS = dict.fromkeys(("yes", "y", "sim", "s", "ok", "1", "true", "verdadeiro"), "add")
_MARKS |= dict.fromkeys(("no", "n", "nao", "0", "false", "falso"), "block")
_NUMBERING = re.compile(r"[\W_]*\d+\W*$")


def _is_blank(text: str) -> bool:
    """Whether a cell is empty, or says that it is. `NA` and `null` may be terms."""
    return _BLANK.fullmatch(text) is not None


def _is_relation(text: str) -> bool:
    try:
        parse_relation(text)
    except InputError:
        return False
    return True


_NAMES = "word palavra term termo"
_ALTERNATIVES = ("equivalente", "variante", "alternativa")
_ANSWERS = (
    f"synonym sinónimo {' '.join(_ALTERNATIVES)} antonym antónimo hypernym hiperónimo hyponym "
    "hipónimo"
)
_ROLES = (
    Role("a", f"{_NAMES} {numbered(_NAMES, 1)} source origem subject query"),
    Role("relation", "relação rel type tipo", required=False, accepts=_is_relation),
    Role(
        "b",
        f"{numbered(_NAMES, 2)} related relacionada relacionado other target destino object finds "
        + " ".join(f"{name} {name}s {name}1" for name in _ANSWERS.split()),
        several=True,
    ),
)


def _answer_columns(table: Table, default: str) -> dict[int, str]:
    """Return each column of answers with its relation, which its header may name.

    `Sinónimo 2` goes with `Sinónimo 1`.
    """
    first, stems = table.positions["b"], [_NUMBERING.sub("", name) for name in table.columns]
    columns = {}
    others = [at for at in range(len(stems)) if at not in table.positions.values()]
    for at in (first, *others) if table.has_header else (first,):
        named = table.has_header and _is_relation(stems[at])
        key = header_key(stems[at])
        alike = key == header_key(stems[first]) or key.removesuffix("s") in _ALTERNATIVES
        if alike or (named and "relation" not in table.positions):
            columns[at] = stems[at] if named else default
    if left_out := [table.columns[at] for at in others if at not in columns]:
        used = ", ".join(repr(table.columns[at]) for at in (table.positions["a"], *columns))
        table.notes.append(f"{table.name}: read {used}, and not {', '.join(map(repr, left_out))}")
    return columns


def _check_shape(table: Table, row: Row) -> None:
    """A row that shows the whole table to be misread stops the import, whatever the options."""
    if "relation" in table.positions:
        return
    second, place = row.values[2], table.place(row.line)
    if second.lower() in BY_NAME:
        raise InputError(
            f"{place}: {second!r} is a relation, but the first row was read as a header of words; "
            "give --no-header"
        )
    if not table.has_header and any(map(cell_text, row.cells[table.positions["b"] + 1 :])):
        raise InputError(
            f"{place}: {second!r} is not a relation; a row is word, relation, word, or two words. "
            "Name the columns in a header if there are more"
        )


def _row_triples(
    snapshot: Snapshot, table: Table, row: Row, columns: dict[int, str]
) -> list[Triple]:
    word, relation, _ = row.values
    if _is_blank(word):
        raise InputError("a word is missing")
    answers = [
        (named if _is_blank(relation) else relation, answer)
        for column, named in columns.items()
        for answer in map(str.strip, _LIST_SEPARATOR.split(cell_text(row.cells[column])))
        if not _is_blank(answer)
    ]
    if not answers:
        table.skip(row.line, f"{word!r} has no related word")
    triples = []
    for named, answer in answers:
        try:
            triples.append(checked_triple(snapshot, word, named, answer))
        except SameWordError as error:
            table.skip(row.line, error)
    return triples


def _marked_changes(snapshot: Snapshot, table: Table, row: Row) -> list[Change]:
    """Read a row of `lkb export review`. One that is not marked changes nothing."""
    cells = dict(zip(map(header_key, table.columns), map(cell_text, row.cells), strict=True))
    queries, relation, found = row.values
    # The rows for terms with no rule have no confidence, and filling in a query is mark enough.
    mark = unaccented(cells["keep"].lower()) or ("" if cells.get("confidence") else "yes")
    if mark and mark not in _MARKS:
        raise InputError(f"{cells['keep']!r} is no mark; write yes or no (sim, não), or nothing")
    return [
        (_MARKS[mark], checked_triple(snapshot, query, relation or "synonym", found))
        for query in map(str.strip, _LIST_SEPARATOR.split(queries))
        if mark and not _is_blank(query)
    ]


def read_glossary(
    snapshot: Snapshot, file: StrPath, relation: str, options: TableOptions | None
) -> tuple[list[Change], list[str]]:
    """Return the changes, and notes on how the file was read."""
    changes: list[Change] = []
    with read_table(file, _ROLES, options) as table:
        is_review = {"keep", "query", "finds"} <= set(map(header_key, table.columns))
        columns = {} if is_review else _answer_columns(table, parse_relation(relation).name)
        for row in table:
            _check_shape(table, row)
            try:
                if is_review:
                    changes += _marked_changes(snapshot, table, row)
                else:
                    changes += (("add", t) for t in _row_triples(snapshot, table, row, columns))
            except InputError as error:
                table.reject(row.line, error)
            if len(changes) > MAX_RELATIONS:
                raise LimitError(f"{table.name} has more than {MAX_RELATIONS:,} relations")
    # An edit holds both ways, so where the two directions of a rule disagree, the block wins.
    return sorted(changes, key=itemgetter(0)), table.notes
