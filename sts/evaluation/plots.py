"""The report's two plots, as inline SVG."""

from collections.abc import Iterable, Sequence

import numpy as np

from sts.datasets.metrics import Band

_LEFT, _TOP, _SIZE = 48, 12, 280
_MOST_POINTS = 3000

Ticks = Iterable[tuple[float, str]]
"""Each tick's place along its axis, from 0 to 1, and its label."""


def _x(share: float) -> float:
    return round(_LEFT + share * _SIZE, 1)


def _y(share: float) -> float:
    return round(_TOP + (1 - share) * _SIZE, 1)


def _chart(marks: Iterable[str], across: Ticks, up: Ticks, x_name: str, y_name: str) -> str:
    parts = [f'<svg viewBox="0 0 344 340" role="img" aria-label="{y_name} by {x_name}">']
    for share, label in up:
        parts.append(
            f'<path class="grid" d="M{_x(0)} {_y(share)}h{_SIZE}"/>'
            f'<text x="{_LEFT - 16}" y="{_y(share) + 4}">{label}</text>'
        )
    parts += [f'<text x="{_x(share)}" y="{_y(0) + 18}">{label}</text>' for share, label in across]
    parts += [
        f'<text x="{_x(0.5)}" y="{_y(0) + 40}">{x_name}</text>',
        f'<text transform="translate(11 {_y(0.5)}) rotate(-90)">{y_name}</text>',
    ]
    return "".join([*parts, *marks, "</svg>"])


def scatter(gold: np.ndarray, predicted: np.ndarray) -> str:
    """Plot predicted against gold scores, for an even sample of a large file."""
    step = -(-len(gold) // _MOST_POINTS)
    shares = (np.clip([gold[::step], predicted[::step]], 1, 5).T - 1) / 4
    marks = [f'<circle cx="{_x(x)}" cy="{_y(y)}" r="2.5"/>' for x, y in shares.tolist()]
    marks.append(f'<path class="ideal" d="M{_x(0)} {_y(0)}L{_x(1)} {_y(1)}"/>')
    ticks = [(index / 4, str(index + 1)) for index in range(5)]
    return _chart(marks, ticks, ticks, "gold score", "predicted score")


def band_bars(bands: Sequence[Band]) -> str:
    top = float(np.ceil(max(band.mse or 0 for band in bands) / 0.4) * 0.4) or 0.4
    width = 1 / len(bands)
    marks = [
        f'<rect x="{_x((index + 0.2) * width)}" y="{_y(band.mse / top)}" '
        f'width="{0.6 * width * _SIZE:.1f}" height="{band.mse / top * _SIZE:.1f}"/>'
        for index, band in enumerate(bands)
        if band.mse
    ]
    across = [((index + 0.5) * width, band.band) for index, band in enumerate(bands)]
    up = [(index / 4, f"{top * index / 4:.1f}") for index in range(5)]
    return _chart(marks, across, up, "gold score", "mean squared error")
