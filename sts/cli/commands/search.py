from functools import partial
from typing import TYPE_CHECKING

import click

from lkb.cli.options import database_option, format_option
from lkb.cli.table_options import table_options
from sts.cli.searching import print_hits, queries_option, rerank_option

if TYPE_CHECKING:
    from lkb.io.tables.source import TableOptions


@click.command("search")
@click.argument("index", metavar="DIR")
@click.argument("query", required=False)
@queries_option
@click.option("--limit", type=click.IntRange(0), default=5, show_default=True)
@click.option(
    "--threshold", type=click.FloatRange(0, 1), default=0.0, help="Leave out hits that score less."
)
@rerank_option("accurate")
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
    """List the entries of the index in DIR that ask or say the same as QUERY, best first."""
    from sts.search.index import Index, search_given

    print_hits(
        index,
        rerank,
        partial(search_given if queries else Index.searches, limit=limit, threshold=threshold),
        query,
        queries,
        table,
        output_format,
    )
