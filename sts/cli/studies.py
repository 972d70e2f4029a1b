"""What `sts crossval`, `sts ablate` and `sts experiment` share: options, and printing the rows."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from lkb.cli.options import chosen_database, database_option, format_option
from lkb.cli.output import note, print_rows
from sts.cli.options import gold_options, seed_option
from sts.cli.setting_flags import SettingsAsFlags, settings_option

if TYPE_CHECKING:
    from sts.papers.experiments.study import Row

PAPER_SYSTEMS = ("asapp", "hybrid", "inesc-id")
Experiment = Callable[..., "list[Row]"]

test_option = click.option(
    "--test", metavar="FILE", multiple=True, help="Test on these pairs, and train on all of FILE."
)


def folds_option(default: int) -> Callable[[Any], Any]:
    return click.option("--folds", type=click.IntRange(2), default=default, show_default=True)


def system_option(default: str, choices: tuple[str, ...] = PAPER_SYSTEMS) -> Callable[[Any], Any]:
    kind = click.Choice(choices, case_sensitive=False)
    return click.option("--system", type=kind, default=default, show_default=True)


def study_command(
    name: str, *options: Callable[[Any], Any]
) -> Callable[[Experiment], click.Command]:
    """Make a command of a function from a Study, and any options of its own, to rows."""

    def decorate(experiment: Experiment) -> click.Command:
        def run(files: tuple[str, ...], output_format: str, **given: Any) -> None:
            from sts.datasets.labelled_files import read_labelled
            from sts.papers.experiments.study import Study

            reading = {key: given.pop(key) for key in ("score_range", "label_names")}
            reading |= {"options": given.pop("table"), "say": note}
            data, test_files = read_labelled(*files, **reading), given.pop("test", ())
            test = read_labelled(*test_files, **reading) if test_files else None
            shared = {
                k: given.pop(k) for k in ("system", "settings", "folds", "seed") if k in given
            }
            study = Study(
                data, **shared, test=test, kb=chosen_database(), show_progress=True, say=note
            )
            rows = experiment(study, **given)
            print_rows([list(row.values()) for row in rows], [*next(iter(rows), ())], output_format)

        command = click.argument("files", metavar="FILE...", nargs=-1, required=True)(run)
        for option in reversed((*options, gold_options, format_option, database_option)):
            command = option(command)
        return click.command(name, cls=SettingsAsFlags, help=experiment.__doc__)(command)

    return decorate


def system_options(default: str, choices: tuple[str, ...] = PAPER_SYSTEMS) -> list[Any]:
    return [system_option(default, choices), settings_option, seed_option]
