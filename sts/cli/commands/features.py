import sys
from typing import TYPE_CHECKING, Any

import click

from lkb.cli.options import chosen_database, database_option
from lkb.cli.output import note, print_rows
from lkb.cli.table_options import table_options
from sts.cli.outputs import check_output, deliver, output_options
from sts.cli.setting_flags import SettingsAsFlags, settings_option
from sts.cli.studies import system_option

if TYPE_CHECKING:
    from lkb.io.tables.source import TableOptions


def _list_families(output_format: str) -> None:
    from sts.papers.catalogue import DESCRIPTIONS, SETS

    rows = [
        (family, [name for name in SETS if name != "all" and family in SETS[name]], description)
        for family, description in DESCRIPTIONS.items()
    ]
    print_rows(rows, ("family", "papers", "description"), output_format)


@click.command("features", cls=SettingsAsFlags)
@click.argument("file", required=False)
@system_option("asapp")
@settings_option
@click.option("--model", metavar="DIR", help="Give the features exactly as this model sees them.")
@click.option("--list", "listing", is_flag=True, help="List the feature families.")
@output_options()
@table_options("A,B")
@database_option
def command(
    file: str | None,
    system: str,
    settings: dict[str, Any],
    model: str | None,
    listing: bool,
    out: str | None,
    output_format: str | None,
    table: "TableOptions",
) -> None:
    """Write each pair of FILE with its features."""
    check_output(out, output_format, [file, *map(str, settings.values())])
    if listing:
        _list_families(output_format or "table")
        return
    if file is None:
        raise click.UsageError("give a file of pairs, or --list")
    if model and settings:
        raise click.UsageError(f"a model has its own settings; drop --{min(settings)} or --model")

    from sts.datasets.pair_files import open_pairs
    from sts.papers.feature_table import model_features, system_features, with_features

    database = chosen_database()
    with open_pairs(file, table) as pairs:
        features = (
            model_features(model, database)
            if model
            else system_features(system, settings, database)
        )
        rows, columns = with_features(pairs, features, bool(out) or not sys.stdout.isatty())
        deliver(rows, columns, out, output_format, pairs.arrow_types, pairs)
    for message in pairs.notes:
        note(message)
