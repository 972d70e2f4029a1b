from typing import TYPE_CHECKING, Any

import click

from lkb.cli.options import database_option, format_option
from lkb.cli.output import note, print_rows
from sts.cli.options import gold_options, jobs_option, model_option, open_model, seed_option
from sts.cli.outputs import check_output

if TYPE_CHECKING:
    from lkb.io.tables.source import TableOptions
    from sts.datasets.comparison import Evaluation


def _show_details(result: "Evaluation") -> None:
    from sts.datasets.metrics import Band

    click.echo(f"\n{result.file}")
    intervals = [(name, getattr(result, name), *ends) for name, ends in result.intervals.items()]
    confusion = [(gold, *counts.values()) for gold, counts in result.confusion.items()]
    for rows, columns in (
        (intervals, ("metric", "value", "95% from", "to")),
        (result.bands, Band._fields),
        (confusion, ("gold \\ predicted", *result.confusion)),
    ):
        if rows:
            click.echo()
            print_rows(rows, columns, "table")


@click.command("evaluate")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@model_option
@click.option(
    "--predictions",
    metavar="FILE",
    multiple=True,
    help="Score these answers instead of a model's. Give it once for each FILE.",
)
@click.option(
    "--predictions-range",
    type=(float, float),
    metavar="LOW HIGH",
    help="The scale of the predicted scores. Default: worked out for each file.",
)
@click.option("--details", is_flag=True, help="Add intervals, error by band and confusion matrix.")
@click.option("--report", "--html", metavar="FILE.html", help="Also write a report with plots.")
@click.option(
    "--bootstrap",
    "resamples",
    type=click.IntRange(0, 100_000),
    default=1000,
    show_default=True,
    help="Resamples for the 95% intervals.",
)
@seed_option
@jobs_option
@gold_options
@format_option
@database_option
def command(
    files: tuple[str, ...],
    model: str,
    predictions: tuple[str, ...],
    predictions_range: tuple[float, float] | None,
    details: bool,
    report: str | None,
    resamples: int,
    seed: int,
    jobs: int | None,
    table: "TableOptions",
    output_format: str,
    **gold: Any,
) -> None:
    """Compare a model's answers with the gold scores and labels of each file."""
    if predictions and len(predictions) != len(files):
        raise click.UsageError("give --predictions once for each FILE, in the same order")

    from sts.datasets.comparison import compare
    from sts.datasets.labelled_files import read_gold
    from sts.datasets.metrics import METRICS
    from sts.evaluation.predictions import read_predictions
    from sts.evaluation.run import model_answers

    check_output(report, None, files + predictions)
    nested = output_format in ("json", "jsonl")
    resamples = resamples if nested or details or report else 0
    golds = [read_gold(file, table, say=note, **gold) for file in files]
    if predictions:
        answers = [
            read_predictions(file, gold, predictions_range, note)
            for file, gold in zip(predictions, golds, strict=True)
        ]
    else:
        scorer = open_model(model)
        answers = [model_answers(scorer, data, jobs, show_progress=True) for data, _ in golds]
    compared = [(data, found) for (data, _), found in zip(golds, answers, strict=True)]
    results = [compare(data, found, resamples, seed) for data, found in compared]
    if report:
        from sts.evaluation.report import write_report

        write_report(report, ", ".join(predictions) or model, results, compared)

    rows = [result.as_dict() if nested else result.flat(details) for result in results]
    columns = ["file", "pairs", *METRICS] if output_format == "table" else list(rows[0])
    print_rows(([row[name] for name in columns] for row in rows), columns, output_format)
    if details and output_format == "table":
        for result in results:
            _show_details(result)
