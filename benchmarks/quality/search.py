"""How well search does on sets that did not fit it: `python -m benchmarks.quality.search DATA`.

`python -m sts.recipe.search` reports on the development sets. AIA-BDE is only for reporting.
"""

from collections.abc import Iterator
from pathlib import Path

import click
import numpy as np
from sklearn.metrics import roc_auc_score

from sts.recipe.search_tasks import Task, massive

RERANKERS = {"none": None, "fast": "fast", "accurate": "accurate"}
_REPHRASINGS = ("VG1", "VG2", "VUC", "VIN", "VMT")


def aia_bde(data: Path) -> Task:
    rows, queries = [], []
    for line in (data / "aia-bde/AIA-BDE_v2.1.txt").read_text(encoding="utf-8").splitlines():
        kind, _, text = (part.strip() for part in line.partition(":"))
        if kind == "P":
            rows.append({"text": text, "entry": text})
        elif kind in _REPHRASINGS and text:
            queries.append((text, rows[-1]["entry"]))
    return Task("AIA-BDE", "AIA-BDE", list({row["text"]: row for row in rows}.values()), queries)


def report(task: Task, rerankers: list[str]) -> Iterator[str]:
    in_scope = np.array([entry is not None for _, entry in task.queries])
    for name in rerankers:
        index = task.indexed(rerank=RERANKERS[name])
        queries, entries = zip(*task.queries, strict=True)
        found = list(zip(index.search_many(queries), entries, strict=True))
        first = np.array([hits[0].entry == entry for hits, entry in found])
        in_five = np.array([entry in [hit.entry for hit in hits] for hits, entry in found])
        scores = np.array([hits[0].score for hits, _ in found])
        answered = scores >= index.threshold
        auc = "" if in_scope.all() else f"{roc_auc_score(in_scope, scores):.3f}"
        yield (
            f"| {task.name} ({len(found):,}) | {name} | {first[in_scope].mean():.3f} "
            f"| {in_five[in_scope].mean():.3f} | {auc} | {first[answered].mean():.3f} "
            f"| {first[answered].sum() / in_scope.sum():.3f} |"
        )


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--rerank", multiple=True, type=click.Choice(RERANKERS), default=["accurate"])
@click.option("--aia-bde", "rephrasings", is_flag=True, help="AIA-BDE, not MASSIVE's test split.")
def main(data: Path, rerank: list[str], rephrasings: bool) -> None:
    draws = (massive(data, seed, "test", 40) for seed in range(2, 5))
    click.echo("| Queries | Reranker | Top 1 | Top 5 | AUC | Precision | Recall |")
    for task in [aia_bde(data)] if rephrasings else draws:
        for line in report(task, rerank):
            click.echo(line)


if __name__ == "__main__":
    main()
