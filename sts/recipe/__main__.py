"""`python -m sts.recipe DATA --work DIR --out DIR` trains the shipped models."""

from pathlib import Path

import click

import lkb
from lkb.errors import LkbError
from lkb.extras import import_extra

_FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--work", type=_FOLDER, required=True, help="Keeps each stage, so a run can resume.")
@click.option("--out", type=_FOLDER, required=True, help="Gets the three model folders.")
def main(data: Path, work: Path, out: Path) -> None:
    """Train the shipped models on DATA's corpora, data/training and LKB_DB's network."""
    try:
        for library in ("torch", "transformers", "onnx"):
            import_extra(library, "train")
        from sts.recipe.shipping import ship_accurate, ship_fast, ship_large
        from sts.recipe.stages import Stages

        stages = Stages(data, lkb.open(), work)
        ship_accurate(stages, out)
        ship_fast(stages, out)
        ship_large(stages, out)
    except LkbError as error:
        raise click.ClickException(str(error)) from None


if __name__ == "__main__":
    main()
