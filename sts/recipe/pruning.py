"""Narrowing the feed-forward parts of trained layers, which are two thirds of their work.

The neurons that the others can best stand in for are dropped, as in Optimal Brain Surgeon. The rest
are fitted by least squares to what the whole layer gave, which also mends the errors from below.
One epoch of distillation then brings the last layer's states closer to what they were.
"""

from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from typing import Any, TypeVar

import torch
from torch import Tensor, nn
from torch.nn import functional

from sts.recipe.fitting import fit

Batch = TypeVar("Batch")

_RIDGE, _RATE, _FITTED_BATCHES = 1e-4, 1e-4, 70


def _inputs_of(modules: Sequence[Any], run: Callable[[], object]) -> list[Tensor]:
    """Return what each module is given during `run`, with a row for each token."""
    seen: dict[Any, list[Tensor]] = {module: [] for module in modules}
    hooks = [
        module.register_forward_pre_hook(
            lambda own, given: seen[own].append(given[0].flatten(0, -2).float())
        )
        for module in modules
    ]
    run()
    for hook in hooks:
        hook.remove()
    return [torch.cat(parts) for parts in seen.values()]


def _kept(gram: Tensor, products: Tensor, width: int) -> Tensor:
    """Drop regressors one at a time, each the one whose loss adds the least squared error."""
    inverse, kept = torch.linalg.inv(gram), torch.ones(len(gram), dtype=torch.bool)
    weights = inverse @ products
    for _ in range(len(gram) - width):
        costs = weights.square().sum(1) / inverse.diagonal()
        dropped = int(costs.masked_fill(~kept, torch.inf).argmin())
        column = inverse[:, dropped] / inverse[dropped, dropped]
        weights.addr_(column, weights[dropped].clone(), alpha=-1)
        inverse.addr_(column, inverse[dropped].clone(), alpha=-1)
        kept[dropped] = False
    return kept


def _linear(weight: Tensor, bias: Tensor) -> Any:
    linear = nn.Linear(*weight.shape[::-1])
    linear.weight.data, linear.bias.data = weight.float().contiguous(), bias.float()
    return linear


def _narrow(layer: Any, states: Tensor, sums: Tensor, width: int) -> None:
    """Give `layer` the `width` neurons that best turn `states` into `sums`."""
    neurons, wanted = functional.gelu(layer.grow(states)), sums - states
    means = neurons.mean(0)
    neurons -= means
    gram, products = (neurons.T @ neurons).double(), (neurons.T @ wanted).double()
    gram += _RIDGE * gram.diagonal().mean() * torch.eye(len(gram))
    kept = _kept(gram, products * layer.last_norm.weight, width)
    weights = torch.linalg.solve(gram[kept][:, kept], products[kept]).float()
    layer.grow = _linear(layer.grow.weight[kept], layer.grow.bias[kept])
    layer.shrink = _linear(weights.T, wanted.mean(0) - means[kept] @ weights)


def resized(model: Any, width: int) -> Any:
    """Return a copy with room for the weights that `narrowed` gives."""
    copy = deepcopy(model)
    for layer in copy.layers:
        size = layer.grow.in_features
        layer.grow, layer.shrink = nn.Linear(size, width), nn.Linear(width, size)
    return copy


def narrowed(
    model: Any,
    width: int,
    batches: Sequence[Batch],
    inputs: Callable[[Batch, bool], Sequence[Tensor]],
) -> Iterator[Any]:
    """Yield a copy of `model` whose `layers` have `width` neurons. `batches` are in random order.

    `inputs` gives the arguments for a batch: the model's or, if told True, the copy's.
    """
    copy, first = deepcopy(model.eval()), batches[:_FITTED_BATCHES]

    def run(one: Any, some: Sequence[Batch]) -> None:
        for batch in some:
            arguments = inputs(batch, one is copy)
            with torch.autocast("cpu", torch.bfloat16):
                one.eval()(*arguments)

    def last_states(one: Any, batch: Batch) -> Tensor:
        norm = one.layers[-1].last_norm
        return norm(*_inputs_of([norm], lambda: run(one, [batch])))

    def loss_of(batch: Batch) -> Tensor:
        with torch.no_grad():
            wanted = last_states(model, batch)
        return 100 * functional.mse_loss(last_states(copy, batch), wanted)

    with torch.no_grad():
        targets = _inputs_of([layer.last_norm for layer in model.layers], lambda: run(model, first))
        for layer, sums in zip(copy.layers, targets, strict=True):
            [states] = _inputs_of([layer.grow], lambda: run(copy, first))
            _narrow(layer, states, sums, width)
    return fit(copy, [{"params": copy.layers.parameters(), "lr": _RATE}], [batches], loss_of)
