from typing import TYPE_CHECKING

import click

from lkb.cli.options import chosen_database, database_option
from lkb.cli.output import note
from lkb.cli.table_options import table_options
from lkb.errors import InputError
from sts.cli.outputs import check_output, deliver, output_options
from sts.cli.searching import rerank_option

if TYPE_CHECKING:
    from lkb.io.tables.source import TableOptions


@click.command("join")
@click.argument("left")
@click.argument("right")
@click.option(
    "--threshold", type=click.FloatRange(0, 1), help="The least score of a match. Default: 0.2."
)
@click.option("--right-sheet", metavar="NAME", help="The sheet of RIGHT; --sheet is LEFT's.")
@rerank_option("none")
@output_options()
@table_options("LEFT,RIGHT")
@database_option
def command(
    left: str,
    right: str,
    threshold: float | None,
    right_sheet: str | None,
    rerank: str | None,
    out: str | None,
    output_format: str | None,
    table: "TableOptions",
) -> None:
    """Give each row of LEFT the row of RIGHT whose text names the same thing.

    Every row stays, and gains the match, its score, its position and RIGHT's other columns.
    """
    from sts.progress import track
    from sts.search.files import Queries, check_savable
    from sts.search.index import Index
    from sts.search.joining import best_matches

    if len(table.columns) > 2:
        raise click.UsageError("--columns takes one column of LEFT and one of RIGHT")
    check_output(out, output_format, [left, right])
    check_savable(out, output_format)
    queries = Queries.read(left, table._replace(columns=table.columns[:1]))
    index = Index(kb=chosen_database(), rerank=None if rerank == "none" else rerank)
    options = table._replace(columns=table.columns[-1:], sheet=right_sheet)
    index.add_file(right, options, show_progress=True, say=note)
    if not len(index):
        raise InputError(f"{right} has no text to match with")
    rows = track(queries.texts, "Matching")
    hits = [hit for _, hit in zip(rows, best_matches(index, queries.texts, threshold), strict=True)]
    found = queries.beside(index, ([hit] for hit in hits))
    deliver(found.rows, found.columns, out, output_format, found.arrow_types, found.like)
    for message in [*found.notes, f"{sum(map(bool, hits)):,} of {len(hits):,} rows have a match."]:
        note(message)
