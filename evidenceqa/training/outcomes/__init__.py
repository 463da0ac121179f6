"""Rebuilding the default outcome reader."""

import json
import random
from copy import deepcopy
from dataclasses import asdict
from pathlib import Path

from evidenceqa.errors import EvidenceError
from evidenceqa.reading.outcomes.context import Floats
from evidenceqa.reading.outcomes.encoder import Encoder
from evidenceqa.training.outcomes.calibration import GATE, calibrate, read_set_aside
from evidenceqa.training.outcomes.context import train_context
from evidenceqa.training.outcomes.counterfactuals import edited, made_up
from evidenceqa.training.outcomes.examples import (
    Document,
    Example,
    further_documents,
    hard_documents,
    training_documents,
)
from evidenceqa.training.outcomes.vocabulary import prune_vocabulary

BASE_MODEL = "cross-encoder/nli-deberta-v3-xsmall"
_REVISION = "a150876415327c80daeff35ca6f68f5ed8cf5c24"
_FIRST_PASSES = (1.0, 0.7, 0.55, 0.45)
_LATER_PASSES = {2: (0.7, 0.6, 0.5, 0.4), 3: (0.6, 0.5, 0.45, 0.35)}


def train(folder: Path) -> None:
    """Write the context model, the encoder and their calibration to ``folder``/outcomes."""
    try:
        import torch
        from huggingface_hub import hf_hub_download
        from safetensors.torch import load_file

        from evidenceqa.training.outcomes.deberta import load_pretrained
        from evidenceqa.training.outcomes.export import export_encoder
        from evidenceqa.training.outcomes.fine_tuning import fine_tune
    except ImportError as error:
        raise EvidenceError(
            f'Training the outcome reader needs {error.name}. Install the extra: pip install ".[train]"'
        ) from error
    try:
        base_tokenizer, base_weights = (
            hf_hub_download(BASE_MODEL, name, revision=_REVISION)
            for name in ("tokenizer.json", "model.safetensors")
        )
    except OSError as error:
        raise EvidenceError(
            f"Cannot download {BASE_MODEL} from huggingface.co. Check the connection."
        ) from error

    folder = folder / "outcomes"
    folder.mkdir(exist_ok=True)
    documents, further = training_documents(), further_documents()
    log_odds = train_context(documents, further, folder / "context.npz")

    seen = [example for document in [*documents, *further] for example in document.examples]
    texts = [example.gist for example in [*seen, *made_up(5000, random.Random(0))]]
    tokenizer, kept = prune_vocabulary(Path(base_tokenizer), texts)
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    embeddings, stages = load_pretrained(load_file(base_weights))
    examples = encoder_examples(documents, log_odds, further)
    fine_tune(stages, embeddings[kept], tokenizer, examples, _FIRST_PASSES)
    for round_number, passes in _LATER_PASSES.items():
        documents, further = with_hard_abstracts(documents, further, round_number)
        log_odds = train_context(documents, further, folder / "context.npz")
        learnt, examples = examples, encoder_examples(documents, log_odds, further)
        earlier = deepcopy(stages.state_dict())
        fine_tune(stages, embeddings[kept], tokenizer, examples, passes, learnt)
    # The mean of the last two rounds' weights errs less than either.
    stages.load_state_dict({name: (value + earlier[name]) / 2 for name, value in stages.state_dict().items()})
    export_encoder(stages, embeddings[kept], tokenizer, folder)

    calibration = calibrate(read_set_aside(Encoder(folder), documents, log_odds))
    (folder / "calibration.json").write_text(json.dumps(asdict(calibration)) + "\n", encoding="utf-8")


def with_hard_abstracts(
    documents: list[Document], further: list[Document], round_number: int
) -> tuple[list[Document], list[Document]]:
    """A later round's documents: those that are labelled whole, and the rest."""
    hard = hard_documents(round_number)
    taken = {document.pmid for document in hard}
    return [*documents, *hard], [document for document in further if document.pmid not in taken]


def encoder_examples(
    documents: list[Document], log_odds: list[Floats], further: list[Document]
) -> list[Example]:
    """The outcomes, the sentences that look like outcomes, and counterfactuals of the first."""
    real = [
        example
        for document, all_odds in zip(documents, log_odds, strict=True)
        for example, odds in zip(document.examples, all_odds, strict=True)
        if example.polarity and not document.set_aside and (example.polarity != "none" or odds > GATE)
    ]
    real += [example for document in further for example in document.examples if example.polarity]
    return [*real, *edited(real)]
