"""Options that the commands of `sts` share."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from lkb.cli.options import chosen_database
from lkb.cli.table_options import table_options
from sts.models.systems import DEFAULT_MODEL

if TYPE_CHECKING:
    from sts.models.scorer import Scorer

model_option = click.option(
    "--model",
    metavar="NAME|DIR",
    default=DEFAULT_MODEL,
    show_default=True,
    help="accurate, fast, large, jaccard+, cosine+, or a folder that `sts train` wrote.",
)
jobs_option = click.option(
    "--jobs", type=click.IntRange(1, 1024), help="How many processes to use. Default: all cores."
)
seed_option = click.option(
    "--seed", type=click.IntRange(0, 2**32 - 1), default=0, show_default=True
)


def gold_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the options for labelled files, passed as `table`, `score_range` and `label_names`."""
    command = click.option(
        "--labels",
        "label_names",
        metavar="NAME,...",
        callback=lambda _context, _option, names: tuple(names.split(",")) if names else (),
        help="What the labels 0, 1 and 2 stand for, as in none,entailment,paraphrase.",
    )(command)
    command = click.option(
        "--score-range",
        type=(float, float),
        metavar="LOW HIGH",
        help="The scale of the files' scores. Default: worked out for each file.",
    )(command)
    return table_options("A,B,SCORE,LABEL")(command)


def open_model(model: str) -> "Scorer":
    from sts.models.loading import load

    return load(model, chosen_database())
