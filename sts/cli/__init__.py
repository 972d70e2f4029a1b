"""The `sts` command."""

import click

from lkb.cli.group import CommandFolder
from lkb.cli.options import database_option


@click.group("sts", cls=CommandFolder, package="sts.cli.commands")
@click.version_option(package_name="lkb-pt")
@database_option
def main() -> None:
    """Score the similarity and entailment of Portuguese sentences."""
