"""A command group that imports only the command being run, and turns errors into messages."""

import importlib
import io
import pkgutil
import sys
from typing import Any

import click

from lkb.errors import LkbError


class CommandFolder(click.Group):
    """Each module of `package` is one command: `is_a.py` holds `is-a`, as `command`."""

    def __init__(self, *args: Any, package: str, **kwargs: Any) -> None:
        super().__init__(*args, context_settings={"help_option_names": ["-h", "--help"]}, **kwargs)
        self.package = package

    def list_commands(self, ctx: click.Context) -> list[str]:
        modules = pkgutil.iter_modules(importlib.import_module(self.package).__path__)
        return sorted(module.name.replace("_", "-") for module in modules)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        module = importlib.import_module(f"{self.package}.{cmd_name.replace('-', '_')}")
        command: click.Command = module.command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")  # whatever the locale, as JSON and XML need
        try:
            return super().invoke(ctx)
        except LkbError as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:
            raise  # click leaves quietly
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{place}{error.strerror or error}") from error
