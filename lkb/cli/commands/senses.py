import click

from lkb.cli.options import open_database
from lkb.cli.output import explain_empty, note_correction, print_rows
from lkb.cli.sense_options import context_option, word_options
from lkb.senses.records import Sense

_MEMBERS_IN_A_TABLE = 4
_TABLE_COLUMNS = ("sense", "pos", "members", "kind of", "definition")


def _definition(sense: Sense) -> str | None:
    labels = f"({', '.join(sense.labels)}) " if sense.labels else ""
    language = "in English, " if sense.definition_language == "en" else ""
    source = "" if sense.definition_source == "core" else f" [{language}{sense.definition_source}]"
    example = f" «{sense.example}»" if sense.example else ""
    return f"{labels}{sense.definition}{source}{example}" if sense.definition else labels or None


def _table_row(sense: Sense) -> tuple[object, ...]:
    more = ("…",) * (len(sense.members) > _MEMBERS_IN_A_TABLE)
    members = sense.members[:_MEMBERS_IN_A_TABLE] + more
    return sense.number, sense.pos, members, sense.hypernyms[:1] or None, _definition(sense)


@click.command("senses")
@click.argument("word")
@context_option
@word_options
def command(
    word: str, context: str | None, pos: str | None, variety: str | None, output_format: str
) -> None:
    """List the meanings of WORD: the commonest first, or the one that --context uses.

    Formats other than table give every member, the WordNet offsets and the sources.
    """
    kb = open_database(variety)
    note_correction(kb, word)
    senses = kb.senses(word, pos, context=context)
    if output_format == "table":
        print_rows(map(_table_row, senses), _TABLE_COLUMNS, output_format)
    else:
        rows = [tuple(sense._asdict().values()) for sense in senses]
        print_rows(rows, Sense._fields + Sense.ATTRIBUTES, output_format)
    if not senses:
        explain_empty(
            kb, [word], f"No source tells what {word!r} means{f' as a {pos}' if pos else ''}."
        )
