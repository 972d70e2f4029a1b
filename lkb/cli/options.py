"""Options that many commands share."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from lkb import KnowledgeBase

Command = TypeVar("Command", bound=Callable[..., Any])

FORMATS = ("table", "json", "jsonl", "csv", "tsv")


def _remember_database(ctx: click.Context, _option: click.Parameter, path: str | None) -> None:
    if path is not None:
        ctx.meta["database"] = path


# Taken before and after the command's name; `chosen_database` gives its value.
database_option = click.option(
    "--db",
    metavar="PATH",
    expose_value=False,
    callback=_remember_database,
    help="The database. Default: LKB_DB, else a file in your data folder.",
)
raw_option = click.option(
    "--raw",
    is_flag=True,
    expose_value=False,
    callback=lambda ctx, _option, raw: ctx.meta.update(raw=raw),
    help="CSV for programs: commas, decimal points, and no apostrophe before a formula.",
)
_format_option = click.option(
    "--format",
    "output_format",
    type=click.Choice(FORMATS, case_sensitive=False),
    default="table",
    show_default=True,
    help="How to print the results.",
)
graph_option = click.option(
    "--graph", default="all", show_default=True, help="all, redun2, redun3 or a source's name."
)
relations_option = click.option(
    "--relation", multiple=True, help="Keep to this relation or group. May be repeated."
)
max_option = click.option(
    "--max", type=click.IntRange(0), help="Look no further than this many steps."
)
pos_option = click.option("--pos", help="noun, verb, adjective or adverb.")
variety_option = click.option(
    "--variety", metavar="pt-PT|pt-BR", help="Prefer this variety's spelling and words."
)


def format_option(command: Command) -> Command:
    return _format_option(raw_option(command))


def chosen_database() -> str | None:
    path: str | None = click.get_current_context().meta.get("database")
    return path


def open_database(variety: str | None = None, one_off: bool = False) -> "KnowledgeBase":
    import lkb

    return lkb.KnowledgeBase(chosen_database(), variety, one_off=one_off)


def query_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options of a query on the network."""
    for option in (database_option, format_option, graph_option, pos_option, relations_option):
        command = option(command)
    return command
