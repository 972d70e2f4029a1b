"""Printing results to stdout and notes to stderr."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from lkb import KnowledgeBase

# Column widths come from the first rows, so that a long table streams.
_ROWS_MEASURED = 1000
_WIDEST_PADDING = 100
# Text from files must not move the cursor or recolour the terminal.
_CONTROLS = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0)], " ")


def note(message: str) -> None:
    click.echo(message, err=True)


def _shown(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    if isinstance(value, dict):
        return "; ".join(f"{key}: {_shown(item)}" for key, item in value.items())
    if isinstance(value, list | tuple):
        return ", ".join(map(_shown, value))
    return "-" if value is None else str(value).translate(_CONTROLS)


def _table_lines(rows: Iterable[Sequence[Any]], columns: Sequence[str]) -> Iterator[str]:
    """Lay out by hand: importing and running rich would double the time of a look-up."""
    remaining = iter(rows)
    first = list(islice(remaining, _ROWS_MEASURED))
    if not first:
        return
    layout = []
    for name, *cells in zip(columns, *first, strict=True):
        width = min(max(len(_shown(cell)) for cell in (name, *cells)), _WIDEST_PADDING)
        numeric = all(cell is None or isinstance(cell, int | float) for cell in cells)
        layout.append(f"{'>' if numeric else '<'}{width}")

    def line(row: Sequence[Any]) -> str:
        return "  ".join(map(format, map(_shown, row), layout)).rstrip()

    yield click.style(line(columns), bold=True)
    yield from map(line, first)
    yield from map(line, remaining)


def wants_raw() -> bool:
    """Whether the command was given --raw."""
    context = click.get_current_context(silent=True)
    return bool(context and context.meta.get("raw"))


def print_rows(rows: Iterable[Sequence[Any]], columns: Sequence[str], output_format: str) -> None:
    if output_format == "table":
        lines = _table_lines(rows, columns)
        while some := list(islice(lines, _ROWS_MEASURED)):
            click.echo("\n".join(some))
    else:
        from lkb.io.tables.write import Dialect, write_rows

        write_rows(rows, columns, output_format, sys.stdout, Dialect(raw=wants_raw()))
        sys.stdout.flush()


def print_groups(
    groups: Sequence[tuple[str | None, Sequence[Sequence[Any]]]], columns: Sequence[str]
) -> None:
    """Print one table, with a heading above each group of rows that has one."""
    lines = _table_lines([row for _, rows in groups for row in rows], columns)
    for header in islice(lines, 1):
        click.echo(header)
    for heading, rows in groups:
        if heading:
            click.echo("\n" + click.style(_shown(heading), bold=True))
        for line in islice(lines, len(rows)):
            click.echo(line)


def note_correction(kb: "KnowledgeBase", word: str) -> None:
    if right := kb.correction(word):
        note(f"Reading {word!r} as {right!r}.")


def explain_empty(kb: "KnowledgeBase", words: Sequence[str], otherwise: str) -> None:
    """Say why there is no result: an unknown word, with what was perhaps meant, or `otherwise`."""
    unknown = [word for word in words if not (kb.entries(word) or kb.correction(word))]
    for word in unknown:
        near = kb.suggestions(word)
        note(
            f"{word!r} is not in the network"
            + (f"; did you mean {', '.join(near)}?" if near else ".")
        )
    if not unknown:
        note(otherwise)
