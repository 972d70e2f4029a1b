"""`--out` and `--format`, for the commands that either print their rows or save them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import click

from lkb.cli.options import FORMATS, chosen_database, raw_option
from lkb.cli.output import print_rows, wants_raw

if TYPE_CHECKING:
    from lkb.io.tables.read import Table

_BINARY = ("xlsx", "parquet")


def output_options(*more_formats: str, metavar: str = "FILE") -> Callable[[Any], Any]:
    """Add the options, passed as `out` and `output_format`."""
    out = click.option(
        "--out",
        metavar=metavar,
        callback=lambda _context, _option, name: None if name == "-" else name,
        help="Save the rows here.",
    )
    output_format = click.option(
        "--format",
        "output_format",
        type=click.Choice([*FORMATS, *more_formats, *_BINARY], case_sensitive=False),
        callback=lambda _context, _option, name: None if name == "table" else name,
        help="Default: as the name of --out ends, else table.",
    )
    return lambda command: out(output_format(raw_option(command)))


def check_output(out: str | None, output_format: str | None, inputs: Iterable[str | None]) -> None:
    """Refuse to print a binary format, or to replace an input or the network."""
    if out is None:
        if output_format in _BINARY:
            raise click.UsageError(f"--format {output_format} needs --out FILE")
        return
    from lkb.io.files import refuse_overwriting
    from lkb.paths import database_path, edits_path

    database = database_path(chosen_database())
    refuse_overwriting(out, [*filter(None, inputs), database, edits_path(database)])


def deliver(
    rows: Iterable[Sequence[Any]],
    columns: Sequence[str],
    out: str | None,
    output_format: str | None,
    arrow_types: Mapping[str, Any] | None = None,
    like: "Table | None" = None,
) -> None:
    """Print the rows, or save them as `save_table` does."""
    if out is None:
        print_rows(rows, columns, output_format or "table")
    else:
        from lkb.io.tables.save import save_table

        save_table(rows, columns, out, output_format, arrow_types, like=like, raw=wants_raw())
