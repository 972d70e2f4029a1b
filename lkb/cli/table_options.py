"""The options of every command that reads a user's table."""

import functools
from collections.abc import Callable
from typing import Any

import click

Command = Callable[..., Any]


def table_options(roles: str) -> Callable[[Command], Command]:
    """Add the options, and pass them to the command as `table`, a TableOptions.

    `roles` shows the order of --columns in the help, as in "A,B".
    """
    options = (
        click.option(
            "--columns", metavar=roles, help="The columns to read, by name or by position from 1."
        ),
        click.option(
            "--header/--no-header", default=None, help="Whether the first row names the columns."
        ),
        click.option("--delimiter", metavar="CHAR", help="One character, tab, or none."),
        click.option("--encoding", metavar="NAME", help="Such as utf-8 or cp1252."),
        click.option("--sheet", metavar="NAME", help="The sheet of an xlsx file."),
        click.option(
            "--keep-going", is_flag=True, help="Skip a bad row, such as an empty one, with a note."
        ),
    )

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def with_table(*args: Any, columns: str | None, **kwargs: Any) -> Any:
            from lkb.io.tables.source import TableOptions

            names = tuple(name.strip() for name in columns.split(",")) if columns else ()
            table = TableOptions(names, *(kwargs.pop(key) for key in TableOptions._fields[1:]))
            return command(*args, table=table, **kwargs)

        decorated: Command = with_table
        for option in reversed(options):
            decorated = option(decorated)
        return decorated

    return decorate
