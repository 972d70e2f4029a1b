"""An evaluation as one HTML file that needs nothing else."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

import numpy as np

from lkb.io.files import replacing_file
from lkb.paths import StrPath
from sts.datasets.comparison import Answers, Evaluation
from sts.datasets.labelled_pairs import LabelledPairs
from sts.datasets.metrics import METRICS, Band
from sts.evaluation.plots import band_bars, scatter

_WORST_SHOWN = 15
_STYLE = """
:root { color-scheme: light dark; --ink: #2f74c0; --line: #8884; }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem; }
h1, h2, td { overflow-wrap: anywhere; }
h2 { margin-top: 3rem; }
.row { display: flex; flex-wrap: wrap; gap: 0 3rem; align-items: start; }
table { border-collapse: collapse; margin: 1rem 0; }
caption { text-align: left; font-weight: 600; }
th, td { padding: .25rem .7rem; border-bottom: 1px solid var(--line); text-align: left; }
.number { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
svg { width: 26rem; max-width: 100%; margin: 1rem 0; }
text { fill: currentColor; font-size: 11px; text-anchor: middle; }
circle { fill: var(--ink); opacity: .3; }
rect { fill: var(--ink); }
.grid { stroke: var(--line); }
.ideal { stroke: currentColor; stroke-dasharray: 4; }
"""


def _cell(tag: str, value: Any, is_text: bool) -> str:
    shown = "–" if value is None else f"{value:.3f}" if isinstance(value, float) else str(value)
    return f'<{tag} class="{"text" if is_text else "number"}">{escape(shown)}</{tag}>'


def _table(caption: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    if not (body := list(rows)):
        return ""
    texts = [isinstance(value, str) for value in body[0]]
    lines = [
        "".join(_cell(tag, value, is_text) for value, is_text in zip(row, texts, strict=True))
        for tag, row in [("th", columns), *(("td", row) for row in body)]
    ]
    return f"<table><caption>{caption}</caption><tr>{'</tr><tr>'.join(lines)}</tr></table>"


def _section(result: Evaluation, data: LabelledPairs, answers: Answers) -> str:
    figures = [
        (name, getattr(result, name), *result.intervals.get(name, (None, None)))
        for name in METRICS
        if getattr(result, name) is not None
    ]
    confusion = [(gold, *counts.values()) for gold, counts in result.confusion.items()]
    parts = [
        f'<h2>{escape(result.file)}</h2><div class="row">',
        _table("Metrics, with 95% intervals", ("metric", "value", "from", "to"), figures),
        _table("Error by gold score", Band._fields, result.bands),
        _table("Confusion matrix", ("gold \\ predicted", *result.confusion), confusion),
        "</div>",
    ]
    if result.bands:
        rows = np.flatnonzero(data.scored & ~np.isnan(answers.scores))
        gold, predicted = data.scores[rows], answers.scores[rows]
        worst = np.argsort(-abs(gold - predicted), kind="stable")[:_WORST_SHOWN]
        errors = [(*data.pairs[rows[index]], gold[index], predicted[index]) for index in worst]
        parts += [
            f'<div class="row">{scatter(gold, predicted)}{band_bars(result.bands)}</div>',
            _table("Largest errors", ("a", "b", "gold", "predicted"), errors),
        ]
    return "\n".join(parts)


def write_report(
    path: StrPath,
    subject: str,
    results: Sequence[Evaluation],
    compared: Sequence[tuple[LabelledPairs, Answers]],
) -> None:
    title = f"Evaluation of {escape(subject)}"
    summary = [list(result.flat().values()) for result in results]
    page = [
        '<!doctype html><html lang="en"><head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{title}</title><style>{_STYLE}</style></head><body><h1>{title}</h1>",
        _table("Summary", ("file", "pairs", *METRICS), summary),
        *(_section(result, *pair) for result, pair in zip(results, compared, strict=True)),
        "</body></html>\n",
    ]
    with replacing_file(path) as draft:
        draft.write_text("\n".join(page), encoding="utf-8", errors="replace")
