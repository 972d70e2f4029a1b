from typing import TYPE_CHECKING, Any

import click

from lkb.cli.options import database_option
from sts.cli.studies import folds_option, study_command, system_options, test_option
from sts.models.systems import SYSTEMS

if TYPE_CHECKING:
    from sts.papers.experiments.study import Row, Study


def _top_option(description: str) -> Any:
    return click.option(
        "--top", type=click.IntRange(1), default=10, show_default=True, help=description
    )


@click.group("experiment")
@database_option
def command() -> None:
    """Run the side experiments of the three papers on any labelled pairs."""


@command.add_command
@study_command("single-features", *system_options("asapp"), test_option)
def _single_features(study: "Study") -> "list[Row]":
    """Use each feature alone as an unsupervised scorer."""
    from sts.papers.experiments.unsupervised import single_features

    return single_features(study)


@command.add_command
@study_command("graphs")
def _graphs(study: "Study") -> "list[Row]":
    """Compare Jaccard+ and Cosine+ over every graph."""
    from sts.papers.experiments.unsupervised import compare_graphs

    return compare_graphs(study)


@command.add_command
@study_command("substitution", *system_options("hybrid"), test_option, folds_option(5))
def _substitution(study: "Study") -> "list[Row]":
    """Compare no substitution, synonyms, and synonyms with hypernyms."""
    from sts.papers.experiments.ablation import compare_substitution

    return compare_substitution(study)


@command.add_command
@study_command(
    "attributes",
    *system_options("hybrid"),
    test_option,
    folds_option(5),
    _top_option("How many of the best to show."),
)
def _attributes(study: "Study", top: int) -> "list[Row]":
    """Search every combination of attributes. The learner is linear unless you name one."""
    from sts.papers.experiments.selection import search_attributes

    return search_attributes(study)[:top]


@command.add_command
@study_command("elimination", *system_options("inesc-id"), _top_option("How many to leave."))
def _elimination(study: "Study", top: int) -> "list[Row]":
    """Find the best features for each task by recursive elimination."""
    from sts.papers.experiments.selection import eliminate_features

    return eliminate_features(study, top)


@command.add_command
@study_command("transfer", *system_options("inesc-id", tuple(SYSTEMS)), test_option)
def _transfer(study: "Study") -> "list[Row]":
    """Train within and across varieties: on each FILE and on all, testing on each --test."""
    from sts.papers.experiments.validation import transfer

    return transfer(study)
