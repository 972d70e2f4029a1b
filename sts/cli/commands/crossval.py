from typing import TYPE_CHECKING

from sts.cli.studies import folds_option, study_command, system_options
from sts.models.systems import SYSTEMS

if TYPE_CHECKING:
    from sts.papers.experiments.study import Row, Study


@study_command("crossval", *system_options("asapp", tuple(SYSTEMS)), folds_option(10))
def command(study: "Study") -> "list[Row]":
    """Cross-validate a system on labelled pairs.

    The row `all` scores the held-out answers together, and `sd` is the spread of the folds.
    """
    from sts.papers.experiments.validation import cross_validate

    return cross_validate(study)
