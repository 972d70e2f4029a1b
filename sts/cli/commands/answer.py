from typing import TYPE_CHECKING

import click

from lkb.cli.options import database_option, format_option
from lkb.cli.table_options import table_options
from sts.cli.searching import print_hits, queries_option, rerank_option

if TYPE_CHECKING:
    from lkb.io.tables.source import TableOptions


@click.command("answer")
@click.argument("index", metavar="DIR")
@click.argument("query", required=False)
@queries_option
@click.option(
    "--threshold",
    type=click.FloatRange(0, 1),
    help="The least score of an answer. Default: the index's own.",
)
@rerank_option("accurate")
@format_option
@table_options("TEXT")
@database_option
def command(
    index: str,
    query: str | None,
    queries: str | None,
    threshold: float | None,
    rerank: str | None,
    output_format: str,
    table: "TableOptions",
) -> None:
    """Give the entry of the index in DIR that answers QUERY, or nothing if none does."""
    print_hits(
        index,
        rerank,
        lambda opened, texts: zip(opened.answer_many(texts, threshold)),
        query,
        queries,
        table,
        output_format,
    )
