from typing import TYPE_CHECKING

import click

from lkb.cli.options import database_option
from lkb.cli.output import note, print_rows
from lkb.cli.table_options import table_options
from sts.cli.searching import open_index, rerank_option

if TYPE_CHECKING:
    from lkb.io.tables.source import TableOptions

_CONFUSIONS_SHOWN, _FEW_QUERIES = 15, 100


@click.command("calibrate")
@click.argument("index", metavar="DIR")
@click.argument("log")
@click.option(
    "--precision",
    type=click.FloatRange(0, 1, min_open=True),
    default=0.9,
    show_default=True,
    help="The share of the answers that must be right.",
)
@click.option("--save", is_flag=True, help="Make the threshold the index's own.")
@rerank_option("accurate")
@click.option("--format", "output_format", type=click.Choice(["table", "json"]), default="table")
@table_options("QUERY,EXPECTED")
@database_option
def command(
    index: str,
    log: str,
    precision: float,
    save: bool,
    rerank: str | None,
    output_format: str,
    table: "TableOptions",
) -> None:
    """Try the index in DIR on a LOG of queries, and find the threshold for a wanted precision.

    Beside each query, LOG has the right entry: its group, its text or its position, or nothing.
    """
    from lkb.io.tables.write import to_json
    from sts.search.calibration import Confusion, calibrate, read_log

    opened = open_index(index, rerank)
    queries, notes = read_log(opened, log, table)
    found = calibrate(opened, queries, precision)
    if output_format == "json":
        confusions = [confusion._asdict() for confusion in found.confusions]
        click.echo(to_json(found._asdict() | {"confusions": confusions}))
    else:
        print_rows([found[:-1]], found._fields[:-1], "table")
        if found.confusions:
            click.echo()
            print_rows(found.confusions[:_CONFUSIONS_SHOWN], Confusion._fields, "table")
    if found.queries < _FEW_QUERIES:
        notes.append(f"With fewer than {_FEW_QUERIES} queries, the threshold is a rough guess.")
    if save:
        opened.threshold = found.threshold
        opened.save(index)
        notes.append(f"The index in {index} now answers from a score of {found.threshold}.")
    for message in notes:
        note(message)
