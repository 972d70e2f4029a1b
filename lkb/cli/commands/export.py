from typing import Any

import click

from lkb.cli.options import (
    database_option,
    graph_option,
    open_database,
    pos_option,
    relations_option,
    variety_option,
)
from lkb.cli.output import note
from lkb.cli.table_options import table_options
from lkb.exports import export


@click.command("export")
@click.argument("format")
@click.argument("out")
@graph_option
@relations_option
@pos_option
@variety_option
@click.option(
    "--min-confidence",
    type=click.FloatRange(0, 1),
    help="Leave out relations that are less sure. Default: 0, but a safe level for search.",
)
@click.option("--limit", type=click.IntRange(0), help="Search: synonyms in a rule. Default: 4.")
@click.option(
    "--vocabulary",
    metavar="FILE",
    help="Search: expand only to the words in this list of terms or table of texts.",
)
@click.option(
    "--terms/--texts", default=None, help="Search: whether each row of the vocabulary is one term."
)
@click.option(
    "--stop-words",
    type=click.Choice(["inside", "anywhere", "none"]),
    help="Search: where a term may have them. Default: inside, as in 'casa de banho'.",
)
@click.option("--keep-stop-words", is_flag=True, hidden=True)
@click.option("--ili", metavar="FILE", help="wn-lmf: take ILI ids from CILI's ili-map-pwn30.tab.")
@table_options("TEXT")
@database_option
def command(format: str, out: str, **options: Any) -> None:
    """Write a graph to the file OUT, or to standard output for -.

    FORMAT is turtle, ntriples, wn-lmf, graphml, csv, tsv, parquet, pt-lkb or mythes. Search
    synonyms are solr (also for Elasticsearch and OpenSearch), meilisearch, typesense, postgresql,
    or review, a sheet to mark and import. Text is compressed if OUT ends in .gz.
    """
    done = export(open_database(), format, out, **options)
    for message in done.notes:
        note(message)
    note(f"Wrote {done.written:,} {done.unit}" + ("." if out == "-" else f" to {out}."))
