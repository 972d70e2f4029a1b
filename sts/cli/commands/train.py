from typing import TYPE_CHECKING, Any

import click

from lkb.cli.options import chosen_database, database_option
from lkb.cli.output import note
from sts.cli.options import gold_options, seed_option
from sts.cli.setting_flags import SettingsAsFlags, settings_option
from sts.models.systems import SYSTEMS

if TYPE_CHECKING:
    from lkb.io.tables.source import TableOptions


@click.command("train", cls=SettingsAsFlags)
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--system", type=click.Choice(list(SYSTEMS), case_sensitive=False), required=True)
@click.option("--out", metavar="DIR", required=True, help="The folder to save the model in.")
@click.option("--dev", metavar="FILE", multiple=True, help="Pairs held out for selection.")
@settings_option
@seed_option
@gold_options
@database_option
def command(
    files: tuple[str, ...],
    system: str,
    out: str,
    dev: tuple[str, ...],
    settings: dict[str, Any],
    seed: int,
    table: "TableOptions",
    **gold: Any,
) -> None:
    """Train a system on pairs with scores, entailment labels, or both.

    Each system has settings of its own: see `sts train --system NAME --help`.
    """
    from sts.datasets.labelled_files import read_labelled
    from sts.models.training import train_with

    data = read_labelled(*files, options=table, say=note, **gold)
    held_out = read_labelled(*dev, options=table, say=note, **gold) if dev else None
    train_with(data, system, settings, out, held_out, chosen_database(), seed, show_progress=True)
    note(f"Trained {system} on {len(data):,} pairs. Use it with --model {out}")
