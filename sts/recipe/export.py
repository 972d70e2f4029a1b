"""Writing trained networks as ONNX, with their large products in 8 bits."""

import io
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn

Inputs = dict[str, Tensor]

_OPSET = 17
# Seven bits. With eight, products overflow on x86 processors that lack VNNI.
_LARGEST_WEIGHT = 63
_FEWEST_QUANTISED_WEIGHTS = 384 * 128
# How far each input channel is scaled to its own range, as in SmoothQuant. A few are far larger
# than the rest, which would otherwise be rounded away.
_SMOOTHING, _HEADROOM = 0.6, 1.05


class Calibrated(nn.Module):  # type: ignore[misc]
    """A model of pairs, with its logits divided by a temperature."""

    def __init__(self, model: Any, temperature: float = 1) -> None:
        super().__init__()
        self.model, self.temperature = model, temperature

    def forward(self, *inputs: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        scores, logits, hidden = self.model(*inputs)
        return scores, logits / self.temperature, hidden


def _traced(model: Any, inputs: Inputs, outputs: Sequence[str]) -> Any:
    axes = {
        name: dict(enumerate(["batch", f"{name}_size"][: inputs[name].dim()])) for name in inputs
    }
    if "cells" in inputs:
        axes["cells"] = {1: "batch", 2: "a", 3: "b"}
    exported = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            model.eval(),
            tuple(inputs.values()),
            exported,
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes=axes | {name: {0: "batch"} for name in outputs},
            opset_version=_OPSET,
            dynamo=False,
        )
    return onnx.load_from_string(exported.getvalue())


def _channel_ranges(model: Any, names: list[str], samples: Sequence[Inputs]) -> list[np.ndarray]:
    """Return the largest size that each channel of these values takes on the samples."""
    probe = onnx.ModelProto()
    probe.CopyFrom(model)
    probe.graph.output.extend(map(helper.make_empty_tensor_value_info, names))
    session = onnxruntime.InferenceSession(probe.SerializeToString())
    ranges: list[Any] = [1e-3] * len(names)
    for inputs in samples:
        values = session.run(names, {name: tensor.numpy() for name, tensor in inputs.items()})
        largest = [abs(value).reshape(-1, value.shape[-1]).max(0) for value in values]
        ranges = list(map(np.maximum, ranges, largest))
    return ranges


def _quantise(model: Any, samples: Sequence[Inputs]) -> None:
    """The inputs' scales are fixed here, so that an answer cannot depend on its batch."""
    graph = model.graph
    weights = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    user_of = {name: node for node in graph.node for name in node.input}
    products = [
        node
        for node in graph.node
        if node.op_type == "MatMul"
        and weights.get(node.input[1], np.empty(0)).size >= _FEWEST_QUANTISED_WEIGHTS
    ]
    names = list(dict.fromkeys(node.input[0] for node in products))
    ranges = dict(zip(names, _channel_ranges(model, names, samples), strict=True))

    def constant(value: Any) -> str:
        graph.initializer.append(numpy_helper.from_array(value, f"q{len(graph.initializer)}"))
        return str(graph.initializer[-1].name)

    one, middle = constant(np.array(1, np.float32)), constant(np.array(128, np.uint8))
    replaced: dict[str, list[Any]] = {}
    for node in products:
        largest, [name] = ranges[node.input[0]], node.output
        steps = largest**_SMOOTHING * largest.max() ** (1 - _SMOOTHING) * _HEADROOM / 127
        matrix = weights[node.input[1]] * steps[:, None]
        scales = abs(matrix).max(0).clip(1e-12) / _LARGEST_WEIGHT
        operands = [f"{name}.q", constant((matrix / scales).round().astype(np.int8))]
        operands += [one, constant(scales.astype(np.float32)), middle]
        result, after = name, user_of[name]
        if after.op_type == "Add" and after.input[0] in weights:
            operands += ["", after.input[0]]
            result, replaced[after.output[0]] = after.output[0], []
        replaced[name] = [
            helper.make_node(
                "Mul", [node.input[0], constant((1 / steps).astype(np.float32))], [f"{name}.s"]
            ),
            helper.make_node("QuantizeLinear", [f"{name}.s", one, middle], [f"{name}.q"]),
            helper.make_node("MatMulIntegerToFloat", operands, [result], domain="com.microsoft"),
        ]
    nodes = [new for node in graph.node for new in replaced.get(node.output[0], [node])]
    used = {name for node in nodes for name in node.input}
    kept = [tensor for tensor in graph.initializer if tensor.name in used]
    graph.CopyFrom(helper.make_graph(nodes, graph.name, graph.input, graph.output, kept))
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))


def export(
    model: Any, samples: Sequence[Inputs], outputs: Sequence[str], path: Path, int8: bool = True
) -> None:
    """`samples` are batches like those that it will meet."""
    traced = _traced(model, samples[0], outputs)
    if int8:
        _quantise(traced, samples)
    for node in traced.graph.node:
        node.name = ""  # they are a tenth of a small head
    onnx.save(traced, path)
