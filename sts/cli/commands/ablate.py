from typing import TYPE_CHECKING

from sts.cli.studies import folds_option, study_command, system_options, test_option

if TYPE_CHECKING:
    from sts.papers.experiments.study import Row, Study


@study_command("ablate", *system_options("asapp"), test_option, folds_option(5))
def command(study: "Study") -> "list[Row]":
    """Show what each feature family adds to a system, by training without it.

    The row `network` leaves out every feature that reads the network.
    """
    from sts.papers.experiments.ablation import ablate

    return ablate(study)
