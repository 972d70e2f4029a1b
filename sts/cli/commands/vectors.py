from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from lkb.cli.options import database_option
from lkb.cli.output import note
from lkb.cli.table_options import table_options
from sts.cli.options import seed_option
from sts.cli.outputs import check_output

if TYPE_CHECKING:
    from lkb.io.tables.source import TableOptions

Decorator = Callable[[Callable[..., None]], Callable[..., None]]


def _number_option(name: str, default: int, most: int | None, description: str) -> Decorator:
    kind = click.IntRange(1, most)
    return click.option(name, type=kind, default=default, show_default=True, help=description)


@click.group("vectors")
@database_option
def command() -> None:
    """Make word vectors for asapp, hybrid and inesc-id."""


@command.command("train")
@click.argument("corpus", metavar="CORPUS...", nargs=-1, required=True)
@click.option("--out", metavar="FILE", required=True, help="word2vec text, or binary for .bin.")
@_number_option("--dimensions", 300, 2000, "The size of each vector.")
@_number_option("--window", 5, 50, "How many words on each side are a word's context.")
@_number_option("--min-count", 5, None, "Leave out words that occur fewer times.")
@_number_option("--max-words", 100_000, 300_000, "Keep at most this many words.")
@seed_option
@table_options("TEXT")
@database_option
def train(corpus: tuple[str, ...], out: str, table: "TableOptions", **settings: Any) -> None:
    """Train word vectors on text, with a sentence or paragraph on each line or row."""
    from sts.papers.resources.vector_training import corpus_texts, save_vectors, train_vectors

    check_output(out, None, corpus)
    save_vectors(train_vectors(corpus_texts(corpus, table, note), say=note, **settings), out)
    note(f"Use them with --vectors {out}")
