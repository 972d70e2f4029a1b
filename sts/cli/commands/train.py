from typing import TYPE_CHECKING, Any

import click

from lkb.cli.options import chosen_database, database_option
from lkb.cli.output import note
from lkb.errors import LkbError
from sts.cli.options import gold_options, seed_option
from sts.settings import describe_settings
from sts.systems import SYSTEMS, system_module

if TYPE_CHECKING:
    from lkb.tables.source import TableOptions


class _TakesSettingsAsFlags(click.Command):
    """Reads an unknown `--name value` as `--set name=value`, and lists the system's in its help."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        own = {name for p in self.get_params(ctx) for name in (*p.opts, *p.secondary_opts)}
        waiting, rewritten = args.copy(), []
        while waiting and waiting[0] != "--":
            argument = waiting.pop(0)
            name, equals, value = argument.partition("=")
            has_next = bool(waiting) and not waiting[0].startswith("--")
            if name == "--system":
                ctx.meta["system"] = value or (waiting[0] if has_next else "")
            if name.startswith("--") and name not in own:
                value = value if equals else waiting.pop(0) if has_next else "true"
                argument = f"--set={name[2:]}={value}"
            rewritten.append(argument)
        return super().parse_args(ctx, rewritten + waiting)

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        system = ctx.meta.get("system", "").lower()
        try:
            settings = getattr(system_module(system), "Settings", None)
        except LkbError:
            return
        if settings:
            with formatter.section(f"Settings of {system}"):
                formatter.write_dl(describe_settings(settings))


@click.command("train", cls=_TakesSettingsAsFlags)
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--system", type=click.Choice(list(SYSTEMS), case_sensitive=False), required=True)
@click.option("--out", metavar="DIR", required=True, help="The folder to save the model in.")
@click.option("--dev", metavar="FILE", multiple=True, help="Pairs held out for selection.")
@click.option("--set", "settings", metavar="KEY=VALUE", multiple=True, help="A system's setting.")
@seed_option
@gold_options
@database_option
def command(
    files: tuple[str, ...],
    system: str,
    out: str,
    dev: tuple[str, ...],
    settings: tuple[str, ...],
    seed: int,
    table: "TableOptions",
    **gold: Any,
) -> None:
    """Train a system on pairs with scores, entailment labels, or both.

    Each system has settings of its own: see `sts train --system NAME --help`.
    """
    from sts.pair_files.labelled import read_labelled
    from sts.training import train_with

    given: dict[str, str] = {}
    for setting in settings:
        key, equals, value = setting.partition("=")
        if not equals:
            raise click.BadParameter(f"write {setting}=VALUE", param_hint="--set")
        given[key] = f"{given[key]},{value}" if key in given else value
    data, held_out = (
        read_labelled(*paths, options=table, say=note, **gold) if paths else None
        for paths in (files, dev)
    )
    assert data is not None
    train_with(data, system, given, out, held_out, chosen_database(), seed, show_progress=True)
    note(f"Trained {system} on {len(data):,} pairs. Use it with --model {out}")
