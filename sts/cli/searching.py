"""What the commands that ask an index have in common."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

import click

from lkb.cli.options import chosen_database
from lkb.cli.output import note, print_rows

if TYPE_CHECKING:
    from lkb.io.tables.source import TableOptions
    from sts.search.index import Index
    from sts.search.rows import Hit

queries_option = click.option(
    "--queries", metavar="FILE", help="Ask each row of this table or list."
)


def rerank_option(default: str) -> Callable[[Any], Any]:
    choices = f"accurate, fast, a folder or none. Default: {default}."
    return click.option(
        "--rerank", metavar="NAME|DIR", help=f"The model that reads the best candidates: {choices}"
    )


def open_index(folder: str, rerank: str | None, one_off: bool = False) -> "Index":
    from sts.search.index import DEFAULT_RERANKER, Index

    model = None if rerank == "none" else rerank or DEFAULT_RERANKER
    return Index.load(folder, kb=chosen_database(), rerank=model, one_off=one_off)


def print_hits(
    folder: str,
    rerank: str | None,
    find: Callable[["Index", list[str]], Iterable[Sequence["Hit | None"]]],
    query: str | None,
    file: str | None,
    table: "TableOptions",
    output_format: str,
) -> None:
    """Print what `find` gives from the index for one query, or beside each row of a file."""
    if (query is None) == (file is None):
        raise click.UsageError("give one query in quotes, or --queries FILE")
    from sts.search.files import Queries, listed

    index = open_index(folder, rerank, one_off=file is None)
    if file is None:
        [hits] = find(index, [query or ""])
        found = listed(index, hits)
    else:
        queries = Queries.read(file, table)
        found = queries.beside(index, find(index, queries.texts))
    print_rows(found.rows, found.columns, output_format)
    for message in found.notes:
        note(message)
