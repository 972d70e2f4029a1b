import sys
from collections.abc import Iterable
from itertools import tee

import click

from lkb.cli.options import FORMATS, database_option, open_database
from lkb.cli.output import print_rows
from lkb.cli.text_options import text_input
from lkb.records import AnalysedToken

_IN_A_TABLE = ("text", "lemma", "pos", "features", "multiword")


@click.command("analyse")
@text_input
@click.option(
    "--format",
    "output_format",
    type=click.Choice((*FORMATS, "conllu"), case_sensitive=False),
    default="table",
    show_default=True,
    help="How to print the results.",
)
@database_option
def command(lines: Iterable[str], output_format: str) -> None:
    """Give each token of TEXT its lemma, class and features, from its context.

    A file is read line by line, and offsets count from the start of each line.
    """
    from lkb.text.analysis import as_row
    from lkb.text.conllu import conllu

    texts, copies = tee(lines)
    analysed = open_database().analyse_many(copies)
    if output_format == "conllu":
        for number, (tokens, text) in enumerate(zip(analysed, texts, strict=True), 1):
            sys.stdout.write(conllu(text, tokens, str(number)))
        return
    del texts
    if output_format == "table":
        rows = ((t.text, t.lemma, t.pos, t.features, t.multiword) for ts in analysed for t in ts)
        print_rows(rows, _IN_A_TABLE, output_format)
    else:
        numbered = enumerate(analysed, 1)
        whole = (
            list(as_row(token, line).values()) for line, tokens in numbered for token in tokens
        )
        print_rows(whole, ("line", *AnalysedToken._fields), output_format)
