"""The default outcome reader: the context model, the encoder and their calibration, put together."""

import json
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property
from pathlib import Path

from evidenceqa.locations import MODELS
from evidenceqa.reading.outcomes.context import ContextModel
from evidenceqa.reading.outcomes.encoder import Encoder
from evidenceqa.reading.outcomes.verdict import Calibration, Exit, Verdict

# In a text shorter than this, such as a pasted sentence, a sentence's place says nothing.
FEWEST_FOR_CONTEXT = 4
_MOST_THREADS = 8


class OutcomeReader:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._context = ContextModel.load(folder / "context.npz")
        settings = json.loads((folder / "calibration.json").read_text(encoding="utf-8"))
        self._calibration = Calibration(**settings | {"exits": [Exit(**exit) for exit in settings["exits"]]})

    @cached_property
    def _encoder(self) -> Encoder:
        return Encoder(self._folder)

    def contexts(self, gists: Sequence[str], parts: Sequence[str]) -> list[float | None]:
        """For each sentence of one abstract, the log-odds of an outcome by its words and its place."""
        if len(gists) < FEWEST_FOR_CONTEXT:
            return [None] * len(gists)
        return self._context.log_odds(gists, parts).tolist()

    def judge(self, gists: Sequence[str], contexts: Sequence[float | None]) -> list[Verdict]:
        """The verdict on each sentence, on every core."""
        encoder = self._encoder

        def verdict(gist: str, context: float | None) -> Verdict:
            return self._calibration.verdict(encoder.exits(gist), context)

        with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as threads:
            return list(threads.map(verdict, gists, contexts))


@cache
def load_reader() -> OutcomeReader:
    return OutcomeReader(MODELS / "outcomes")
