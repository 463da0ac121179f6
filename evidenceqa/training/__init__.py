"""Rebuilding the shipped models."""

from evidenceqa.inference import forbid_telemetry

# Exporting a graph loads ONNX Runtime, as does PyTorch's exporter.
forbid_telemetry()
