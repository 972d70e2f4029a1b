"""A system's own settings on the command line."""

from typing import Any

import click

from lkb.errors import LkbError
from sts.models.settings import describe_settings
from sts.models.systems import system_module


class SettingsAsFlags(click.Command):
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
        default = next(option.default for option in self.params if option.name == "system")
        system = str(ctx.meta.get("system", default)).lower()
        try:
            settings = getattr(system_module(system), "Settings", None)
        except LkbError:
            return
        if settings:
            with formatter.section(f"Settings of {system}"):
                formatter.write_dl(describe_settings(settings))


def _by_key(_ctx: click.Context, _option: click.Parameter, given: list[str]) -> dict[str, Any]:
    """A key that is repeated gets a list."""
    settings: dict[str, list[str]] = {}
    for setting in given:
        key, equals, value = setting.partition("=")
        if not equals:
            raise click.BadParameter(f"write {setting}=VALUE")
        settings.setdefault(key, []).append(value)
    return {key: values if values[1:] else values[0] for key, values in settings.items()}


settings_option = click.option(
    "--set",
    "settings",
    metavar="KEY=VALUE",
    multiple=True,
    callback=_by_key,
    help="A system's setting.",
)
