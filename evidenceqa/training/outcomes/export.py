"""Saving the encoder as int8 ONNX stages, with its word embeddings and tokenizer."""

import tempfile
from pathlib import Path

import numpy as np
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from tokenizers import Tokenizer
from torch import Tensor, nn

from evidenceqa.training.outcomes.deberta import WIDTH


def export_encoder(stages: nn.ModuleList, embeddings: Tensor, tokenizer: Tokenizer, folder: Path) -> None:
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    scales = embeddings.abs().amax(1, keepdim=True) / 127
    np.save(folder / "embeddings.npy", (embeddings / scales).round().to(torch.int8).numpy())
    np.save(folder / "embedding_scales.npy", scales.numpy())
    stages.requires_grad_(False)
    for number, stage in enumerate(stages):
        for layer in stage.layers:
            layer.fixed = layer.distance_tables(stage.distances)
        with tempfile.TemporaryDirectory() as scratch:
            exact = Path(scratch) / "stage.onnx"
            torch.onnx.export(
                stage,
                (torch.zeros(1, 9, WIDTH),),
                exact,
                input_names=["states"],
                output_names=["next_states", "logits"],
                dynamic_axes={"states": {1: "length"}},
                opset_version=20,
                dynamo=False,
            )
            # Seven bits: processors without VNNI overflow on eight, and results would vary by machine.
            quantize_dynamic(
                exact,
                folder / f"stage{number}.onnx",
                op_types_to_quantize=["MatMul"],
                per_channel=True,
                reduce_range=True,
                weight_type=QuantType.QInt8,
            )
