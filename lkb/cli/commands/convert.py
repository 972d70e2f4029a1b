import sys
from collections.abc import Iterable

import click

from lkb.cli.options import FORMATS, database_option, open_database
from lkb.cli.output import print_rows
from lkb.cli.text_options import text_input


@click.command("convert")
@text_input
@click.option("--to", required=True, metavar="pt-PT|pt-BR", help="The variety to write.")
@click.option(
    "--format",
    "output_format",
    type=click.Choice(("text", *FORMATS[1:]), case_sensitive=False),
    default="text",
    show_default=True,
    help="How to print the results.",
)
@database_option
def command(lines: Iterable[str], to: str, output_format: str) -> None:
    """Write TEXT in the Portuguese of Portugal or of Brazil.

    Spelling, vocabulary and the progressive change. All else stays as it is.
    """
    converted = map(open_database(to).convert, lines)
    if output_format == "text":
        sys.stdout.writelines(line + "\n" for line in converted)
    else:
        print_rows(zip(converted), ["text"], output_format)
