from typing import BinaryIO

import click

from lkb.cli.options import chosen_database, database_option, format_option
from lkb.cli.output import print_rows
from sts.cli.options import model_option

_MOST_BYTES = 1 << 20  # far past the limit on a text, which then refuses it


@click.command("check")
@click.argument("claims", metavar="CLAIM...", nargs=-1, required=True)
@click.option("--source", metavar="TEXT", help="The text to check the claims against.")
@click.option(
    "--source-file", type=click.File("rb"), help="A file with that text; - for standard input."
)
@model_option
@format_option
@database_option
def command(
    claims: tuple[str, ...],
    source: str | None,
    source_file: BinaryIO | None,
    model: str,
    output_format: str,
) -> None:
    """Say whether a source supports, contradicts or does not state each claim, and where.

    Without --source or --source-file, the last argument is the source.
    """
    if source_file is not None:
        if source is not None:
            raise click.UsageError("give --source or --source-file, not both")
        from lkb.io.decoding import encoding_of

        if not (encoding := encoding_of(content := source_file.read(_MOST_BYTES))):
            raise click.UsageError(f"{source_file.name} is not a text file")
        source = content.decode(encoding, "replace")
    elif source is None:
        if len(claims) < 2:
            raise click.UsageError("give a claim and then its source, each in quotes")
        claims, source = claims[:-1], claims[-1]

    from sts.models.checking import check_all

    found = check_all(claims, source, model, chosen_database())
    columns = ("claim", "verdict", "evidence", "probabilities")
    print_rows([result[: len(columns)] for result in found], columns, output_format)
