from typing import Any

import click

from lkb.cli.options import chosen_database, database_option, variety_option
from lkb.cli.output import note


@click.command("serve")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, help="Default: 8000.")
@click.option("--workers", type=click.IntRange(1), default=1, help="Processes that take requests.")
@click.option(
    "--engines", type=click.IntRange(1), default=1, help="Each worker's processes for batches."
)
@click.option("--token", envvar="LKB_TOKEN", help="Take edits with it. Default: LKB_TOKEN.")
@click.option("--allow-host", metavar="NAME", multiple=True, help="Answer to this Host name too.")
@click.option(
    "--model", metavar="NAME|DIR", multiple=True, help="Offer this model. The first is the default."
)
@click.option("--index", metavar="DIR", multiple=True, help="Offer this index for search.")
@click.option("--access-log", is_flag=True, help="Log each request, with what it asked.")
@variety_option
@database_option
def command(
    token: str | None,
    allow_host: tuple[str, ...],
    model: tuple[str, ...],
    index: tuple[str, ...],
    variety: str | None,
    engines: int,
    **serving: Any,
) -> None:
    """Serve the queries over HTTP, with a web page."""
    from lkb.service.server import serve
    from lkb.service.settings import Settings

    settings = Settings(chosen_database(), variety, token, allow_host, model, index, engines)
    serve(settings, announce=lambda url: note(f"Serving {url} (API: {url}docs)"), **serving)
