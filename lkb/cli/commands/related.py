from typing import Any

import click

from lkb.cli.options import open_database, query_options, variety_option
from lkb.cli.output import explain_empty, note, note_correction, print_groups, print_rows
from lkb.cli.sense_options import context_option, sense_option
from lkb.records import Related
from lkb.senses.records import Sense

_ROWS_IN_A_TABLE, _LEAST_FOR_A_SENSE = 25, 6


def _heading(sense: Sense | None) -> str:
    if sense is None:
        return "Not tied to one sense"
    labels = f" [{', '.join(sense.labels)}]" if sense.labels else ""
    language = " (in English)" if sense.definition_language == "en" else ""
    definition = f": {sense.definition}{language}" if sense.definition else ""
    return (
        f"{sense.number}. {sense.lemma}{f', {sense.pos}' if sense.pos else ''}{labels}{definition}"
    )


@click.command("related")
@click.argument("word")
@click.option("--limit", type=click.IntRange(0), help="Default: all, but about 25 in a table.")
@click.option("--doubtful", "--all", is_flag=True, help="Add what is probably wrong, and slurs.")
@click.option("--inflect", is_flag=True, help="Answer in the form that WORD has.")
@sense_option
@context_option
@variety_option
@query_options
def command(
    word: str,
    limit: int | None,
    output_format: str,
    sense: str | None,
    context: str | None,
    inflect: bool,
    **filters: Any,
) -> None:
    """List the words related to WORD, best first. A table groups them by sense."""
    kb = open_database()
    note_correction(kb, word)
    found = kb.related(word, limit=limit, sense=sense, context=context, inflect=inflect, **filters)
    is_chosen = bool(sense or context)
    if output_format != "table":
        print_rows(found, Related._fields, output_format)
    elif found:
        groups = [(None, found)] if is_chosen or inflect else kb.related_by_sense(word, **filters)
        if limit is not None:
            best = {related[:2] for related in found}
            groups = [(s, [r for r in rows if r[:2] in best]) for s, rows in groups]
        groups = [group for group in groups if group[1]]
        most = limit or max(_ROWS_IN_A_TABLE // max(len(groups), 1), _LEAST_FOR_A_SENSE)
        headed = any(group[0] for group in groups)
        shown = [(_heading(s) if headed else None, rows[:most]) for s, rows in groups]
        print_groups(shown, Related._fields)
        if (count := len({r[:2] for _, rows in shown for r in rows})) < len(found):
            note(f"The best {count} of {len(found)}. --limit shows more.")
    if not found and limit != 0:
        every: dict[str, Any] = filters | {"doubtful": True}
        hidden = not (filters["doubtful"] or is_chosen) and kb.related(word, **every)
        reason = "only doubtful ones, which --doubtful shows" if hidden else "no such relation"
        explain_empty(kb, [word], f"{word!r} has {reason}.")
