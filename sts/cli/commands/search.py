from typing import TYPE_CHECKING

import click

from lkb.cli.options import chosen_database, database_option, format_option
from lkb.cli.output import note, print_rows
from lkb.cli.table_options import table_options

if TYPE_CHECKING:
    from lkb.io.tables.source import TableOptions


@click.command("search")
@click.argument("index", metavar="DIR")
@click.argument("query", required=False)
@click.option("--queries", metavar="FILE", help="Search for each row of this table or list.")
@click.option("--limit", type=click.IntRange(0), default=5, show_default=True)
@click.option(
    "--threshold",
    type=click.FloatRange(0, 1),
    default=0.0,
    help="Leave out hits that score less. Try 0.3 to tell when nothing matches.",
)
@click.option(
    "--rerank",
    metavar="NAME|DIR",
    help="The model that reads the best candidates: accurate (default), fast, a folder or none.",
)
@format_option
@table_options("TEXT")
@database_option
def command(
    index: str,
    query: str | None,
    queries: str | None,
    limit: int,
    threshold: float,
    rerank: str | None,
    output_format: str,
    table: "TableOptions",
) -> None:
    """List the texts of the index in DIR that ask or say the same as QUERY, best first."""
    if (query is None) == (queries is None):
        raise click.UsageError("give one query in quotes, or --queries FILE")
    from sts.search import files
    from sts.search.index import DEFAULT_RERANKER, Index

    model = None if rerank == "none" else rerank or DEFAULT_RERANKER
    opened = Index.load(index, kb=chosen_database(), rerank=model)
    if queries is not None:
        found = files.search_file(opened, queries, table, limit, threshold)
    else:
        found = files.search_one(opened, query or "", limit, threshold)
    print_rows(found.rows, found.columns, output_format)
    for message in found.notes:
        note(message)
