"""Saving a reader as ONNX graphs, with the encoder in 8 bits."""

import copy
from pathlib import Path

import onnx
import torch
from onnx import numpy_helper
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn

from evidenceqa.reader import network as net
from evidenceqa.reader.tokens import Tokens
from evidenceqa.training.reader.checkpoints import Checkpoint
from evidenceqa.training.reader.model import Reader

# The axes whose length varies, after the batch's, which is always 1.
_VARYING = {
    "ids": ["tokens"],
    "features": ["tokens"],
    "states": ["tokens"],
    "sentences": ["sentences"],
    "mentions": ["mentions"],
    "vectors": ["mentions"],
    "alike": ["mentions", "mentions"],
    "outcomes": ["outcomes"],
    "bounds": ["outcomes"],
    "places": ["outcomes", "mentions"],
    "members": ["arms", "mentions"],
    "numbers": ["outcomes", "numbers"],
}


class _Graph(nn.Module):
    def __init__(self, model: Reader, name: str) -> None:
        super().__init__()
        self.model, self.name = model, name

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        return getattr(self.model, self.name)(*inputs)


class _RoundedWords(nn.Module):
    def __init__(self, words: Tensor) -> None:
        super().__init__()
        self.register_buffer("scales", words.abs().amax(1, keepdim=True) / 127)
        self.register_buffer("rounded", (words / self.scales).round().to(torch.int8))

    def forward(self, ids: Tensor) -> Tensor:
        return self.rounded[ids].float() * self.scales[ids]


def export(checkpoint: Checkpoint, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    checkpoint.tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    model = copy.deepcopy(checkpoint.model).cpu().eval().requires_grad_(False)
    model.words = _RoundedWords(model.words.weight)
    distances = model.encoder.after_distances(model.encoder.distances.weight)
    for layer in model.encoder.layers:
        layer.fixed = [table.half() for table in layer.project(distances)]
    values = _made_up_inputs(checkpoint)
    for name, (inputs, outputs) in net.GRAPHS.items():
        graph, given = _Graph(model, name).eval(), tuple(values[each] for each in inputs)
        values |= dict(zip(outputs, graph(*given), strict=True))
        path = folder / f"{name}.onnx"
        torch.onnx.export(
            graph,
            given,
            path,
            input_names=inputs,
            output_names=outputs,
            dynamic_axes={each: dict(enumerate(_VARYING[each], 1)) for each in inputs},
            opset_version=20,
            dynamo=False,
        )
    # Seven bits: processors without VNNI overflow on eight, and results would vary by machine.
    quantize_dynamic(
        folder / "encode.onnx",
        folder / "encode.onnx",
        op_types_to_quantize=["MatMul"],
        per_channel=True,
        reduce_range=True,
        weight_type=QuantType.QInt8,
    )
    for name in net.GRAPHS:
        _halve(folder / f"{name}.onnx")


def _halve(path: Path) -> None:
    """Store the large arrays of floats in 16 bits. ONNX Runtime widens them once, as it loads."""
    model = onnx.load(path)
    for array in model.graph.initializer:
        if array.data_type == onnx.TensorProto.FLOAT and len(array.raw_data) > 16_000:
            name = array.name
            array.CopyFrom(
                numpy_helper.from_array(numpy_helper.to_array(array).astype("float16"), f"{name}/16")
            )
            model.graph.node.insert(
                0, onnx.helper.make_node("Cast", [array.name], [name], to=onnx.TensorProto.FLOAT)
            )
    del model.graph.value_info[:]
    onnx.save(model, path)


def _made_up_inputs(checkpoint: Checkpoint) -> dict[str, Tensor]:
    text = "Pain was 1 on rest, 2 on ice, 3 on heat and 4 on placebo, and sleep was 5 or 6."
    tokens = Tokens(checkpoint.tokenizer, text, [(0, 20), (20, len(text))])
    mentions = [(at, at + 1) for at in range(3, 8)]
    arrays = {"ids": tokens.ids, "features": tokens.features} | net.link_inputs(tokens, mentions)
    arrays |= net.judge_inputs(tokens, [(1, 2), (9, 11)], mentions, [[0, 1], [2], [3, 4]])
    return {name: torch.from_numpy(array[None]) for name, array in arrays.items()}
