"""A reader's folder: safetensors files, config.json and tokenizer.json. A DeBERTa base model's is one too."""

import json
import re
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from evidenceqa.errors import EvidenceError
from evidenceqa.inference import load_tokenizer
from evidenceqa.reader.network import Array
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
