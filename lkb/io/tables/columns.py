"""Choosing the column for each role: as the user says, by its header, or by its cells."""

import re
from collections.abc import Sequence
from itertools import pairwise

from lkb.errors import InputError
from lkb.io.tables.roles import MISSING_MARKS, Role, header_key, is_number, named_positions

Column = list[str]

_CODE = re.compile(r"[^\s\d]*\d\S*")


def _given_position(wanted: str, names: Sequence[str], width: int, file: str) -> int:
    keys = [header_key(name) for name in names]
    if wanted in names:
        return names.index(wanted)
    if wanted.isdecimal() and len(wanted) < 6 and 1 <= int(wanted) <= width:
        return int(wanted) - 1
    if header_key(wanted) in keys:
        return keys.index(header_key(wanted))
    raise InputError(f"{file} has no column {wanted!r}; {_listing(names, width)}")


def _listing(names: Sequence[str], width: int) -> str:
    if names:
        return "its columns are: " + ", ".join(repr(name[:40]) for name in names[:30])
    return f"it has {width} column{'s' * (width != 1)} and no header"


def _counts_rows(cells: Column) -> bool:
    whole = len(cells) > 1 and all(cell.isdecimal() and len(cell) < 20 for cell in cells)
    return whole and all(int(above) < int(below) for above, below in pairwise(cells))


def _all_numbers(cells: Column) -> bool:
    return len(cells) > 1 and all(map(is_number, cells))


def _is_prose(cells: Column) -> bool:
    return sum(len(cell.split()) > 1 for cell in cells) > len(cells) / 2


def _typed_column(role: Role, free: dict[int, Column]) -> int | None:
    fitting = []
    for index, cells in free.items():
        known = [cell for cell in cells if cell.lower() not in MISSING_MARKS]
        # One mistyped cell should be reported at its line, not hide the whole column.
        if role.accepts and known and sum(map(role.accepts, known)) > len(known) / 2:
            fitting.append(index)
    fitting = [index for index in fitting if index > 0 or not _counts_rows(free[index])]
    return fitting[0] if len(fitting) == 1 else None


def _text_columns(roles: Sequence[Role], free: dict[int, Column]) -> list[int]:
    """Narrow the free columns down to as many as there are roles, if their cells allow it."""
    sentences = any(role.sentences for role in roles)
    # With a column of text lost, a column of ids or scores must not stand in for it.
    candidates = [i for i, cells in free.items() if not (sentences and _all_numbers(cells))]
    for keeps in (
        any,
        lambda cells: not all(is_number(cell) for cell in cells if cell),
        lambda cells: not all(_CODE.fullmatch(cell) for cell in cells if cell),
        lambda cells: not sentences or _is_prose(cells),
    ):
        narrowed = [index for index in candidates if keeps(free[index])]
        if len(narrowed) >= len(roles):
            candidates = narrowed
    return candidates if sentences else candidates[: len(roles)]


def assign_columns(
    roles: Sequence[Role],
    names: Sequence[str],
    columns: Sequence[Column],
    given: Sequence[str],
    file: str,
) -> dict[str, int]:
    """Return the position of each role that the table has. `names` is empty without a header."""
    order = ",".join(role.name.upper() for role in roles)
    if len(given) > len(roles):
        raise InputError(f"--columns takes at most {len(roles)} here: {order}")
    positions = {
        role.name: _given_position(wanted, names, len(columns), file)
        for role, wanted in zip(roles, given, strict=False)
        if wanted
    }
    unclaimed = ["" if index in positions.values() else name for index, name in enumerate(names)]
    named = named_positions(unclaimed, [role for role in roles if role.name not in positions])
    for index in named.values():
        if list(map(header_key, names)).count(header_key(names[index])) > 1:
            raise InputError(
                f"{file} has two columns named {names[index]!r}; "
                f"choose by position with --columns {order}"
            )
    # A column named `target` may hold a second sentence, or a label.
    prose = any(_is_prose(cells) for i, cells in enumerate(columns) if i not in named.values())
    for role in roles:
        if (
            role.sentences
            and prose
            and role.name in named
            and _all_numbers(columns[named[role.name]])
        ):
            del named[role.name]
    positions |= named

    def free() -> dict[int, Column]:
        return {i: cells for i, cells in enumerate(columns) if i not in positions.values()}

    texts = [r for r in roles if r.required and not r.accepts and r.name not in positions]
    extras_named = any(role.accepts and role.name in positions for role in roles)
    for role in roles:
        wanted = role.name not in positions and (role.required or not extras_named)
        if wanted and len(free()) > len(texts) and (at := _typed_column(role, free())) is not None:
            positions[role.name] = at
    candidates = _text_columns(texts, free())
    if len(candidates) == len(texts):
        positions |= {role.name: index for role, index in zip(texts, candidates, strict=True)}
    if lacking := [role.name for role in roles if role.required and role.name not in positions]:
        enough = len(columns) >= sum(role.required for role in roles)
        remedy = f"name them with --columns {order}" if enough else "if not, give --delimiter"
        raise InputError(
            f"cannot find the column for {' and '.join(lacking).upper()} in {file}: "
            f"{_listing(names, len(columns))}; {remedy}"
        )
    return positions
