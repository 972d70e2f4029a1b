"""Writing trained networks as ONNX."""

import io
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from sts.alignment.grid import CHANNELS
from sts.recipe.encoder import HEADS, WIDTH
from sts.recipe.judge import Judge
from sts.recipe.lexicon import DIMENSIONS

_OPSET, _IR_VERSION = 17, 8
# Seven bits. With eight, products overflow on x86 processors that lack VNNI.
_LARGEST_WEIGHT = 63


class Committee(nn.Module):  # type: ignore[misc]
    """A weighted mean of judges, with its logits divided by `temperature`."""

    def __init__(self, judges: list[Judge], shares: list[float], temperature: float = 1) -> None:
        super().__init__()
        self.judges, self.shares, self.temperature = nn.ModuleList(judges), shares, temperature
        self.reads = any(judge.in_context is not None for judge in judges)

    def forward(self, *inputs: Tensor) -> tuple[Any, Any, Tensor]:
        answers = [j(*(inputs if j.in_context is not None else inputs[:5])) for j in self.judges]
        scores, logits = (
            sum(share * answer[part] for share, answer in zip(self.shares, answers, strict=True))
            for part in (0, 1)
        )
        return scores, logits / self.temperature, torch.cat([answer[2] for answer in answers], -1)


def export_judges(committee: Committee, path: Path) -> None:
    inputs = {"cells": torch.zeros(CHANNELS, 2, 5, 7, dtype=torch.uint8)}
    for side, length in (("a", 5), ("b", 7)):
        inputs[f"vectors_{side}"] = torch.ones(2, length, DIMENSIONS, dtype=torch.int8)
        inputs[f"traits_{side}"] = torch.ones(2, length, 4, dtype=torch.int32)
    if committee.reads:
        inputs |= {"context_a": torch.ones(2, 5, WIDTH), "context_b": torch.ones(2, 7, WIDTH)}
    axes = {name: {0: "pairs", 1: name[-1]} for name in inputs}
    axes["cells"] = {1: "pairs", 2: "a", 3: "b"}
    outputs, exported = ["scores", "logits", "hidden"], io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            committee.eval(),
            tuple(inputs.values()),
            exported,
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes=axes | {name: {0: "pairs"} for name in outputs},
            opset_version=_OPSET,
            dynamo=False,
        )
    path.write_bytes(exported.getvalue())


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.weights: list[Any] = []

    def constant(self, value: Any) -> str:
        array = value.detach().numpy() if isinstance(value, Tensor) else np.asarray(value)
        self.weights.append(numpy_helper.from_array(array, f"w{len(self.weights)}"))
        return str(self.weights[-1].name)

    def add(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """A name with a colon is one of ONNX Runtime's own operators."""
        domain, _, name = operator.rpartition(":")
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        output = f"v{len(self.nodes)}"
        self.nodes.append(helper.make_node(name, names, [output], domain=domain, **attributes))
        return output

    def linear(self, values: str, layer: Any) -> str:
        weights, scales = _quantised(layer.weight, _LARGEST_WEIGHT)
        operator = "com.microsoft:DynamicQuantizeMatMul"
        return self.add(operator, values, weights.T.contiguous(), scales[:, 0], "", layer.bias)

    def add_and_normalise(self, values: str, skipped: str, norm: Any) -> str:
        summed = self.add("Add", values, skipped)
        return self.add("LayerNormalization", summed, norm.weight, norm.bias, epsilon=norm.eps)


def _quantised(weights: Tensor, largest: int) -> tuple[Tensor, Tensor]:
    scales = weights.detach().abs().amax(1, keepdim=True).clamp(min=1e-8) / largest
    return (weights.detach() / scales).round().to(torch.int8), scales


def export_encoder(model: Any, path: Path) -> None:
    """Write BERT with int8 weights, for one sentence at a time."""
    graph, start = _Graph(), model.embeddings
    table, scales = _quantised(start.word_embeddings.weight, 127)
    rows = graph.add("Cast", graph.add("Gather", table, "pieces"), to=TensorProto.FLOAT)
    rows = graph.add("Mul", rows, graph.add("Gather", scales, "pieces"))
    places = (start.position_embeddings.weight + start.token_type_embeddings.weight[0]).half()
    places = graph.add("Slice", places, [0], graph.add("Shape", "pieces", start=1))
    places = graph.add("Cast", places, to=TensorProto.FLOAT)
    states = graph.add_and_normalise(rows, places, start.LayerNorm)
    for layer in model.encoder.layer:
        own, after = layer.attention.self, layer.attention.output
        parts = [graph.linear(states, part) for part in (own.query, own.key, own.value)]
        mixed = graph.add("com.microsoft:MultiHeadAttention", *parts, num_heads=HEADS)
        states = graph.add_and_normalise(graph.linear(mixed, after.dense), states, after.LayerNorm)
        grown = graph.add("com.microsoft:Gelu", graph.linear(states, layer.intermediate.dense))
        shrunk = graph.linear(grown, layer.output.dense)
        states = graph.add_and_normalise(shrunk, states, layer.output.LayerNorm)
    body = helper.make_graph(
        graph.nodes,
        "encoder",
        [helper.make_tensor_value_info("pieces", TensorProto.INT64, [1, "length"])],
        [helper.make_tensor_value_info(states, TensorProto.FLOAT, [1, "length", WIDTH])],
        graph.weights,
    )
    opsets = [helper.make_opsetid("", _OPSET), helper.make_opsetid("com.microsoft", 1)]
    onnx.save(helper.make_model(body, opset_imports=opsets, ir_version=_IR_VERSION), path)
