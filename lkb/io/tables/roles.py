"""The columns that a command looks for in a table, and how cells are recognised."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from lkb.morphology.normal_form import unaccented

_NUMBER = re.compile(r"[+\-−]?(?:[0-9]{1,30}(?:[.,][0-9]*)?|[.,][0-9]+)(?:[eE][+-]?[0-9]{1,2})?")
MISSING_MARKS = frozenset({"", "-", "–", "—", "?", "na", "n/a", "#n/a", "#n/d", "nan", "null"})


class Role(NamedTuple):
    """One column that a command needs. Without a header, it is found by its cells and position."""

    name: str
    aliases: str = ""
    """Its other headers, best first, between spaces. Case, accents and punctuation are ignored."""
    required: bool = True
    accepts: Callable[[str], bool] | None = None
    """Recognises its cells, where they are not free text: numbers, labels, relation names."""
    sentences: bool = False
    """Whether its cells are sentences rather than words."""
    vague: str = ""
    """Headers that other things go by too: `origem` may be a text, or the channel it came by."""
    several: bool = False
    """Whether the caller reads further columns like this one, and says which it left out."""

    def headers(self) -> list[str]:
        return [
            header_key(name) for name in (*self.aliases.split(), self.name, *self.vague.split())
        ]


def numbered(names: str, position: int) -> str:
    """Return aliases for the first or second of two columns: `frase` gives frase1 and frase_a."""
    marks = ("1", "a") if position == 1 else ("2", "b")
    return " ".join(name + mark for name in names.split() for mark in marks)


def header_key(cell: Any) -> str:
    return re.sub(r"[\W_]+", "", unaccented(cell_text(cell)[:100].lower()))


def cell_text(cell: Any) -> str:
    """Return a cell as trimmed text. A spreadsheet's 7.0 is 7, and an empty cell is ""."""
    if isinstance(cell, str):
        return cell.strip()
    if isinstance(cell, float):
        return "" if cell != cell else repr(cell).removesuffix(".0")
    return "" if cell is None else str(cell)


def is_prose(cells: Sequence[str]) -> bool:
    """Whether most cells that have a text have several words. Chinese has no spaces."""
    texts = [cell for cell in cells if cell]
    wordy = sum(len(cell.split()) > 1 or cell[-1] in ".?!…" or cell[0] > "\u2e7f" for cell in texts)
    return wordy > len(texts) / 2 and len(texts) >= len(cells) / 3


def is_number(text: str) -> bool:
    return _NUMBER.fullmatch(text) is not None


def parse_number(text: str) -> float | None:
    """Return 3.5 for "3.5" or "3,5", and None for an empty cell or NA. Else raise ValueError."""
    if is_number(text):
        return float(text.replace(",", ".").replace("−", "-"))
    if text.lower() in MISSING_MARKS:
        return None
    raise ValueError(text)


def named_positions(cells: Sequence[Any], roles: Sequence[Role]) -> dict[str, int]:
    """Return the column of each role that one of these header cells names."""
    keys = [header_key(cell) for cell in cells]
    positions: dict[str, int] = {}
    for role in roles:
        for header in role.headers():
            if header in keys and keys.index(header) not in positions.values():
                positions[role.name] = keys.index(header)
                break
    return positions


def names_every_role(cells: Sequence[Any], roles: Sequence[Role]) -> bool:
    positions = named_positions(cells, roles)
    return bool(positions) and all(role.name in positions for role in roles if role.required)
