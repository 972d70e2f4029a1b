"""The `lkb` command."""

import click

from lkb.cli.group import CommandFolder
from lkb.cli.options import database_option


@click.group("lkb", cls=CommandFolder, package="lkb.cli.commands")
@click.version_option(package_name="lkb-pt")
@database_option
def main() -> None:
    """Build and query a semantic network of Portuguese."""
