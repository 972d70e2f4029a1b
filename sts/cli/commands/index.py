from typing import TYPE_CHECKING

import click

from lkb.cli.options import database_option
from lkb.cli.output import note
from lkb.cli.table_options import table_options

if TYPE_CHECKING:
    from lkb.io.tables.source import TableOptions


@click.command("index")
@click.argument("files", metavar="FILE...", nargs=-1)
@click.option("--out", metavar="DIR", required=True, help="The index's folder.")
@click.option("--group", metavar="COLUMN", help="Rows with one value here are one entry.")
@click.option("--also", metavar="COLUMN", multiple=True, help="Search this too. May be repeated.")
@click.option("--add", is_flag=True, help="Add to the index in DIR instead of replacing it.")
@click.option(
    "--remove",
    metavar="ENTRY",
    multiple=True,
    help="First remove this group from the index in DIR or, without groups, the row at this "
    "position. May be repeated.",
)
@click.option(
    "--words-only", is_flag=True, help="Make no vectors: quick, and enough for --rerank none."
)
@table_options("TEXT")
@database_option
def command(
    files: tuple[str, ...],
    out: str,
    group: str | None,
    also: tuple[str, ...],
    add: bool,
    remove: tuple[str, ...],
    words_only: bool,
    table: "TableOptions",
) -> None:
    """Index the texts of tables, lists or Rasa's intents. Their other columns are kept."""
    if not (files or add or remove):
        raise click.UsageError("name a FILE to index, or - for standard input")
    from sts.search.files import index_files
    from sts.search.index import DEFAULT_RERANKER, Index

    rerank = None if words_only else DEFAULT_RERANKER
    index = Index.load(out, rerank=rerank) if add or remove else Index(rerank=rerank)
    if index.group is None:
        index.remove([int(entry) if entry.isdecimal() else entry for entry in remove])  # type: ignore[misc]
    else:
        for entry in remove:
            index.remove(group=entry)
    if group or also:
        index.regroup(group or index.group, [name for each in also for name in each.split(",")])
    for message in index_files(index, files, out, table):
        note(message)
    entries = f", in {index.collection().entries:,} groups" if index.group else ""
    note(f"The index in {out} has {len(index):,} texts{entries}.")
