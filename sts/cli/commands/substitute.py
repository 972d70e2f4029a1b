import click

from lkb.cli.options import database_option, format_option, open_database
from lkb.cli.output import note, print_rows


@click.command("substitute")
@click.argument("a")
@click.argument("b")
@click.option(
    "--graph",
    "graphs",
    multiple=True,
    help="Where relations come from. Repeat it to join graphs.  [default: redun2]",
)
@click.option("--hypernyms/--no-hypernyms", default=True, help="Also generalise words.")
@format_option
@database_option
def command(a: str, b: str, graphs: tuple[str, ...], hypernyms: bool, output_format: str) -> None:
    """Rewrite two sentences so that synonyms, and words with their hypernyms, become one word."""
    from sts.models.overlap.substitution import DEFAULT_GRAPH, substitute

    result = substitute(a, b, open_database(), graphs or DEFAULT_GRAPH, hypernyms=hypernyms)
    if output_format != "table":
        fields = result.as_dict()
        print_rows([list(fields.values())], list(fields), output_format)
        return
    print_rows([("a", result.a), ("b", result.b)], ("side", "sentence"), "table")
    if not result.replacements:
        note("Nothing to substitute.")
        return
    click.echo()
    changes = [("ab"[change.side], *change[2:]) for change in result.replacements]
    print_rows(changes, ("side", "word", "replacement", "relation", "votes"), "table")
