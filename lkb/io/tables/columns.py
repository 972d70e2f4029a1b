"""Choosing the column for each role: as the user says, by its header, or by its cells."""

import re
from collections.abc import Sequence
from itertools import pairwise

from lkb.errors import InputError, TableError
from lkb.io.tables.roles import (
    MISSING_MARKS,
    Role,
    header_key,
    is_number,
    is_prose,
    named_positions,
)

Column = list[str]

_CODE = re.compile(r"[^\s\d]*\d\S*(?: [\d:.+]+)?")  # An id, or a date with its time.
_CATEGORY_HEADER = re.compile(
    "(?:gold|input)?(?:label|etiqueta|rotulo|classe?|categoria|category|intent|intencao|tipo|type"
    "|inferencia|entailment|implicacao|canal|channel|estado|status|pos|idioma|language)s?"
)


def _counts_rows(cells: Column) -> bool:
    whole = len(cells) > 1 and all(cell.isdecimal() and len(cell) < 20 for cell in cells)
    return whole and all(int(above) < int(below) for above, below in pairwise(cells))


def _all_numbers(cells: Column) -> bool:
    return len(cells) > 1 and all(map(is_number, cells))


def _has_words(cells: Column) -> bool:
    return not all(is_number(cell) or _CODE.fullmatch(cell) for cell in cells if cell)


def _fits(role: Role, cells: Column) -> bool:
    known = [cell for cell in cells if cell.lower() not in MISSING_MARKS]
    # One mistyped cell should be reported at its line, not hide the whole column.
    return role.accepts is not None and sum(map(role.accepts, known)) > len(known) / 2


class ColumnChoice:
    """The roles' columns, from a table's first rows. `names` is empty without a header."""

    def __init__(
        self,
        roles: Sequence[Role],
        names: Sequence[str],
        columns: Sequence[Column],
        given: Sequence[str],
        file: str,
    ) -> None:
        self._roles, self._names, self._columns, self._file = roles, names, columns, file
        self._keys = [header_key(name) for name in names] or [""] * len(columns)
        self._order = ",".join(role.name.upper() for role in roles)
        if len(given) > len(roles):
            raise InputError(f"--columns takes at most {len(roles)} here: {self._order}")
        self.positions = {
            role.name: self._position_of(wanted)
            for role, wanted in zip(roles, given, strict=False)
            if wanted
        }
        self._guessed = self._open_roles()
        self._take_named()
        self._take_typed()
        self._take_texts()

    def _open_roles(self) -> list[Role]:
        return [role for role in self._roles if role.name not in self.positions]

    def _free(self) -> list[int]:
        return [at for at in range(len(self._columns)) if at not in self.positions.values()]

    def _label(self, at: int) -> str:
        named = self._names and self._names[at]
        return repr(self._names[at][:40]) if named else f"column {at + 1}"

    def _listing(self) -> str:
        if self._names:
            return "its columns are: " + ", ".join(map(self._label, range(len(self._names))[:30]))
        return f"it has {len(self._columns)} column{'s' * (len(self._columns) != 1)} and no header"

    def _ask(self, problem: str, reason: str = "columns") -> TableError:
        choices = self._names or [str(at + 1) for at in range(len(self._columns))]
        message = f"{problem}; {self._listing()}; name them with --columns {self._order}"
        return TableError(message, reason, choices)

    def _position_of(self, wanted: str) -> int:
        if wanted in self._names:
            return self._names.index(wanted)
        if wanted.isdecimal() and len(wanted) < 6 and 1 <= int(wanted) <= len(self._columns):
            return int(wanted) - 1
        if (key := header_key(wanted)) and key in self._keys:
            return self._keys.index(key)
        raise self._ask(f"{self._file} has no column {wanted!r}")

    def _is_category(self, at: int) -> bool:
        short = all(len(cell.split()) < 4 for cell in self._columns[at])
        return short and _CATEGORY_HEADER.fullmatch(self._keys[at]) is not None

    def _could_serve(self, role: Role, at: int) -> bool:
        cells = self._columns[at]
        if role.accepts:
            return _fits(role, cells) and not (at == 0 and _counts_rows(cells))
        like_texts = is_prose(cells) or not role.sentences
        return like_texts and _has_words(cells) and not self._is_category(at)

    def _take_named(self) -> None:
        roles, free = self._open_roles(), self._free()
        named = named_positions([k if at in free else "" for at, k in enumerate(self._keys)], roles)
        prose = sum(is_prose(self._columns[at]) for at in free if at not in named.values())
        unnamed = sum(role.sentences and role.name not in named for role in roles)
        texts = [role for role in roles if role.sentences and role.name in named]
        vague = [role for role in texts if self._keys[named[role.name]] in role.vague.split()]
        for role in roles:
            if (at := named.get(role.name)) is None:
                continue
            if self._keys.count(self._keys[at]) > 1 and not role.several:
                raise self._ask(f"{self._file} has two columns named {self._names[at]!r}")
            # A column named `target` may hold a second sentence, or a label.
            if role.sentences and prose and _all_numbers(self._columns[at]):
                continue
            # `origem` is plainly a text only beside `destino`, or with no other text to choose.
            paired = len(vague) > 1 and is_prose(self._columns[at])
            if role in vague and prose > unnamed and not paired:
                raise self._ask(f"cannot tell which columns of {self._file} hold the texts")
            if role not in vague or paired:
                self.positions[role.name] = at

    def _take_typed(self) -> None:
        texts = sum(role.required and not role.accepts for role in self._open_roles())
        extras_named = any(role.accepts and role.name in self.positions for role in self._roles)
        for role in self._open_roles():
            if role.accepts and (role.required or not extras_named) and len(self._free()) > texts:
                fitting = [at for at in self._free() if self._could_serve(role, at)]
                if len(fitting) == 1:
                    self.positions[role.name] = fitting[0]

    def _text_candidates(self, roles: Sequence[Role]) -> list[int]:
        """Narrow the free columns down to as many as there are roles, if their cells allow it."""
        columns, sentences = self._columns, any(role.sentences for role in roles)
        found = [at for at in self._free() if not self._is_category(at)]
        if sentences:
            # With a column of text lost, ids, scores or labels must not stand in for it.
            found = [at for at in found if not _all_numbers(columns[at])]
            if any(is_prose(cells) and _has_words(cells) for cells in columns):
                found = [
                    at
                    for at in found
                    if self._could_serve(roles[0], at) or self._is_named(at, roles)
                ]
        for keeps in (any, lambda cells: not all(map(is_number, filter(None, cells))), _has_words):
            narrowed = [at for at in found if keeps(columns[at])]
            if len(narrowed) >= len(roles):
                found = narrowed
        return found if sentences or self._names else found[: len(roles)]

    def _is_named(self, at: int, roles: Sequence[Role]) -> bool:
        """Whether a vague header is all that it has, and its cells are too varied for labels."""
        cells = self._columns[at]
        return any(self._keys[at] in r.vague.split() for r in roles) and len(set(cells)) == len(
            cells
        )

    def _take_texts(self) -> None:
        texts = [role for role in self._open_roles() if role.required and not role.accepts]
        candidates = self._text_candidates(texts) if texts else []
        if len(candidates) > len(texts):
            raise self._ask(f"cannot tell which columns of {self._file} hold the texts")
        if len(candidates) == len(texts):
            # A vague header still tells the first text from the second.
            keys = [key if at in candidates else "" for at, key in enumerate(self._keys)]
            self.positions |= named_positions(keys, texts)
            rest = (at for at in candidates if at not in self.positions.values())
            self.positions |= {r.name: next(rest) for r in texts if r.name not in self.positions}
        if lacking := [role.name.upper() for role in self._open_roles() if role.required]:
            problem = (
                f"a text column is missing: cannot find {' and '.join(lacking)} in {self._file}"
            )
            if len(self._columns) >= sum(role.required for role in self._roles):
                raise self._ask(problem, "missing-column")
            raise TableError(f"{problem}; {self._listing()}", "missing-column")

    def passed_over(self) -> list[int]:
        """Return the columns that could have served in place of one that the user did not name."""
        if any(role.several for role in self._roles):
            return []
        chosen = [
            role for role in self._guessed if role.name in self.positions and role.name != "id"
        ]
        return [at for at in self._free() if any(self._could_serve(role, at) for role in chosen)]

    def notes(self) -> list[str]:
        if not (spare := self.passed_over()):
            return []
        used = ", ".join(
            f"{role.name.upper()} from {self._label(self.positions[role.name])}"
            for role in self._roles
            if role.name in self.positions
        )
        others = ", ".join(map(self._label, spare[:10]))
        return [f"{self._file}: read {used}, and not {others}; --columns chooses others"]
