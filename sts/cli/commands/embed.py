from typing import TYPE_CHECKING

import click

from lkb.cli.output import note
from lkb.cli.table_options import table_options
from sts.cli.outputs import check_output, deliver, output_options

if TYPE_CHECKING:
    from lkb.io.tables.source import TableOptions


@click.command("embed")
@click.argument("texts", metavar="[TEXT...]", nargs=-1)
@click.option("--file", metavar="FILE", help="A table or a list of texts; - for standard input.")
@output_options()
@table_options("TEXT")
def command(
    texts: tuple[str, ...],
    file: str | None,
    out: str | None,
    output_format: str | None,
    table: "TableOptions",
) -> None:
    """Give each text a unit vector of 384 numbers, for search and clustering."""
    if bool(texts) == bool(file):
        raise click.UsageError("give texts, each in quotes, or --file FILE")
    check_output(out, output_format, [file])

    from sts.batch.embedding import embedded, texts_of

    rows = embedded(texts if file is None else texts_of(file, table, note))
    deliver(rows, ("text", "embedding"), out, output_format or (None if out else "jsonl"))
