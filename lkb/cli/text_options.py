"""The input of the commands that work on running text: an argument, a file or standard input."""

import functools
import sys
from collections.abc import Callable, Iterator
from typing import Any

import click

Command = Callable[..., None]


def _lines(path: str, encoding: str | None) -> Iterator[str]:
    from lkb.errors import InputError
    from lkb.io.tables.source import open_source

    with open_source(path, encoding) as source:
        if source.kind in ("xlsx", "parquet"):
            raise InputError(f"{path} is a table ({source.kind}); save its texts as plain text")
        yield from (line.removesuffix("\n") for line in source.lines())


def text_input(command: Command) -> Command:
    """Add TEXT and --file, and pass the command `lines`, which are read as it asks for them."""

    @click.argument("text", required=False)
    @click.option("--file", metavar="PATH", help="Read a text file, or - for standard input.")
    @click.option("--encoding", metavar="NAME", help="The file's, such as utf-8 or cp1252.")
    @functools.wraps(command)
    def with_lines(text: str | None, file: str | None, encoding: str | None, **rest: Any) -> None:
        if text is not None and file is not None:
            raise click.UsageError("give TEXT or --file, not both")
        if text is None and file is None and sys.stdin.isatty():
            raise click.UsageError("give TEXT, or --file")
        is_typed = text is not None and text != "-"
        command(lines=[text] if is_typed else _lines(file or "-", encoding), **rest)

    return with_lines
