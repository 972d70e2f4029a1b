from typing import Any

import click

import lkb
from lkb.cli.options import chosen_database, database_option, format_option
from lkb.cli.output import note, print_rows
from lkb.paths import database_path


@click.command("build")
@click.option("--sources-dir", metavar="DIR", help="Read the sources here. Default: LKB_SOURCES.")
@click.option("--offline", is_flag=True, help="Download nothing.")
@click.option("--only", metavar="NAME", multiple=True, help="Read only these sources.")
@click.option("--without", metavar="NAME", multiple=True, help="Leave this source out.")
@click.option("--with", "also", metavar="NAME", multiple=True, help="Add a large, opt-in source.")
@click.option("--open-licences", is_flag=True, help="Use only sources with a stated open licence.")
@format_option
@database_option
def command(output_format: str, **choices: Any) -> None:
    """Build the database from the lexical sources."""
    path = database_path(chosen_database())
    outcomes = lkb.build(path, show_progress=True, **choices)
    if output_format == "table":
        rows = [(*o[:4], sum(o.skipped.values()), o.note or o.skipped) for o in outcomes]
        print_rows(rows, ("source", "status", "rows read", "relations", "skipped", "why"), "table")
    else:
        print_rows(outcomes, lkb.SourceOutcome._fields, output_format)
    note(f"Built {path}")
