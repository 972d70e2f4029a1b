import click

from lkb.cli.options import open_database
from lkb.cli.output import explain_empty, print_rows
from lkb.cli.sense_options import word_options
from lkb.senses.records import Sense

_MEMBERS_IN_A_TABLE = 5
_TABLE_COLUMNS = ("sense", "pos", "members", "kind of", "definition")


def _table_row(sense: Sense) -> tuple[object, ...]:
    more = ("…",) * (len(sense.members) > _MEMBERS_IN_A_TABLE)
    definition = sense.definition and f"{sense.definition} [{sense.definition_source}]"
    members = sense.members[:_MEMBERS_IN_A_TABLE] + more
    return sense.number, sense.pos, members, sense.hypernyms[:1] or None, definition


@click.command("senses")
@click.argument("word")
@word_options
def command(word: str, pos: str | None, variety: str | None, output_format: str) -> None:
    """List the meanings of WORD, the best attested first.

    Formats other than table give every member, the WordNet offsets and the sources.
    """
    kb = open_database(variety)
    senses = kb.senses(word, pos)
    if output_format == "table":
        print_rows(map(_table_row, senses), _TABLE_COLUMNS, output_format)
    else:
        rows = [tuple(sense._asdict().values()) for sense in senses]
        print_rows(rows, Sense._fields + Sense.ATTRIBUTES, output_format)
    if not senses:
        explain_empty(
            kb, [word], f"No source tells what {word!r} means{f' as a {pos}' if pos else ''}."
        )
