"""Time every feature beside its peer: `python -m benchmarks DATA_DIR [AREA...]`."""

import importlib
import os
import tempfile
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path

import click

import lkb
from benchmarks.harness import Context, Result
from lkb.errors import InputWarning

AREAS = (
    *("lexicon", "words", "text", "senses", "exports"),
    *("scoring", "models", "search", "papers"),
    *("service", "interfaces", "first_use"),
)
COLUMNS = "work,through,items,time,each,MB,peer,peer's time,ratio,target,growth,note".split(",")  # noqa: SIM905


def _duration(seconds: float | None) -> str:
    if seconds is None:
        return ""
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return f"{seconds * scale:.3g} {unit}"


def _growth(result: Result, smaller: Result | None) -> str:
    if smaller is None or smaller.size >= result.size:
        return ""
    growth = (
        f"{result.size / smaller.size:.0f}x items: {result.seconds / smaller.seconds:.1f}x time"
    )
    if result.megabytes and smaller.megabytes:
        growth += f", {result.megabytes / smaller.megabytes:.1f}x memory"
    return growth


def _rows(results: Iterable[Result]) -> Iterator[list[str]]:
    last: dict[tuple[str, str], Result] = {}
    for result in results:
        ratio = result.peer_seconds / result.seconds if result.peer_seconds else None
        verdict = "met" if ratio and result.target and ratio >= result.target else "missed"
        yield [
            result.work,
            result.interface,
            f"{result.size:,}",
            _duration(result.seconds),
            _duration(result.seconds / result.size) if result.size > 1 else "",
            f"{result.megabytes:.0f}" if result.megabytes else "",
            result.peer,
            _duration(result.peer_seconds),
            (f"{ratio:,.0f}x" if ratio >= 10 else f"{ratio:.2g}x") if ratio else "",
            f"{result.target:.3g}x {verdict}" if result.target else "",
            _growth(result, last.get(result[:2])),
            result.note,
        ]
        last[result[:2]] = result


@click.command(help=__doc__)
@click.argument("data_dir", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("areas", nargs=-1, type=click.Choice(AREAS))
@click.option("--db", type=click.Path(exists=True, path_type=Path), help="A built full network.")
def main(data_dir: Path, areas: tuple[str, ...], db: Path | None) -> None:
    warnings.simplefilter("ignore", InputWarning)
    with tempfile.TemporaryDirectory() as folder:
        database = (db or Path(folder, "lkb.db")).resolve()
        if not db:
            lkb.build(database, sources_dir=data_dir / "sources", offline=True)
        os.environ["LKB_DB"] = str(database)
        for area in areas or AREAS:
            scratch = Path(folder, area)
            scratch.mkdir()
            run = importlib.import_module(f"benchmarks.{area}").run
            click.echo(f"\n### {area}\n\n| {' | '.join(COLUMNS)} |\n|{'---|' * len(COLUMNS)}")
            for row in _rows(run(Context(data_dir.resolve(), database, scratch))):
                click.echo(f"| {' | '.join(row)} |")


if __name__ == "__main__":
    main()
