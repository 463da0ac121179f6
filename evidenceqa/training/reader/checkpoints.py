"""A reader in files: as a checkpoint to train on, and as the ONNX graphs that ship, in 8 bits.

A checkpoint is a folder of safetensors files, config.json and tokenizer.json. So is a DeBERTa base model.
"""

import copy
import json
import re
from pathlib import Path
from typing import Any

import onnx
import torch
from onnx import numpy_helper
from onnxruntime.quantization import QuantType, quantize_dynamic
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from evidenceqa.errors import EvidenceError
from evidenceqa.inference import load_tokenizer
from evidenceqa.reader import network as net
from evidenceqa.reader.network import Array
from evidenceqa.reader.tokens import Tokens
from evidenceqa.training.reader.model import Reader

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
# From the names of Hugging Face's DeBERTa and of PyTorch's transformer layer to ours, in order.
_RENAMED = {
    r"^(deberta|encoder)\.embeddings\.word_embeddings": "words",
    r"^(deberta|encoder)\.embeddings\.LayerNorm": "encoder.after_words",
    r"^(deberta|encoder)\.encoder\.LayerNorm": "encoder.after_distances",
    r"^(deberta|encoder)\.encoder\.rel_embeddings": "encoder.distances",
    r"^(deberta|encoder)\.encoder\.layer": "encoder.layers",
    r"attention\.self\.(\w+)_proj": r"\1",
    r"attention\.output\.dense|self_attn\.out_proj": "mix",
    r"attention\.output\.LayerNorm": "after_mix",
    r"intermediate\.dense": "widen",
    r"output\.dense": "narrow",
    r"output\.LayerNorm": "after_narrow",
    r"self_attn\.in_proj_": "parts.",
    r"among\.layers": "among",
    r"among\.norm": "after_among",
}
_BLOCK = 64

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


class Checkpoint:
    """A reader with its tokenizer. It is also a ``Network``, so a teacher reads as the product does."""

    def __init__(self, model: Reader, tokenizer: Any) -> None:
        self.model, self.tokenizer = model.to(DEVICE).eval(), tokenizer

    def run(self, graph: str, **inputs: Array) -> list[Array]:
        tensors = {name: torch.from_numpy(array[None]).to(DEVICE) for name, array in inputs.items()}
        with torch.no_grad():
            return [output[0].cpu().numpy() for output in getattr(self.model, graph)(**tensors)]

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        save_file(
            {name: value.cpu() for name, value in self.model.state_dict().items()},
            folder / "model.safetensors",
        )
        config = {"whole_text_layers": self.model.whole_text_layers}
        (folder / "config.json").write_text(json.dumps(config), encoding="utf-8")
        self.tokenizer.save(str(folder / "tokenizer.json"), pretty=False)


def load_checkpoint(folder: Path) -> Checkpoint:
    if not (folder / "config.json").is_file():
        raise EvidenceError(
            f"{folder} holds no reader: it needs config.json, tokenizer.json and the weights."
        )
    whole = json.loads((folder / "config.json").read_text(encoding="utf-8"))["whole_text_layers"]
    return Checkpoint(build(read_weights(folder), whole), load_tokenizer(folder / "tokenizer.json"))


def build(weights: dict[str, Tensor], whole: list[int] | None) -> Reader:
    """A reader with these weights, and new heads where they have none. By default, all layers see all."""
    layers = sum(name.endswith(".widen.weight") for name in weights)
    pieces, width = weights["words.weight"].shape
    model = Reader(pieces, width, layers, whole or range(layers))
    model.load_state_dict(weights, strict=False)
    return model


def read_weights(folder: Path) -> dict[str, Tensor]:
    """A large array may be stored in 8 bits, as NAME/0, NAME/1… with a scale for each block in NAME/scale."""
    stored = {name: value for path in folder.glob("*.safetensors") for name, value in load_file(path).items()}
    for name in [name.removesuffix("/scale") for name in stored if name.endswith("/scale")]:
        scale = stored.pop(f"{name}/scale").float()
        rounded = torch.cat([stored.pop(part) for part in sorted(stored) if part.startswith(f"{name}/")])
        stored[name] = (rounded.reshape(-1, _BLOCK) * scale).reshape(rounded.shape)
    return {_renamed(name): value.float() for name, value in stored.items()}


def _renamed(name: str) -> str:
    for theirs, ours in _RENAMED.items():
        name = re.sub(theirs, ours, name)
    return name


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
