"""Training the outcome and polarity SVMs of Niu, Zhu and Hirst."""

from collections.abc import Iterable
from pathlib import Path

from evidenceqa.datasets.abstracts import LabelledAbstract, fetch_abstracts
from evidenceqa.papers.niu.transformers import make_svm, to_arrays
from evidenceqa.reader.calibration import POLARITIES
from evidenceqa.text.markup import normalise


def labelled_sentences(abstracts: Iterable[LabelledAbstract]) -> tuple[list[str], list[str]]:
    """The sentences of the distinct abstracts, and their polarities."""
    distinct = {abstract.pmid: abstract for abstract in abstracts}.values()
    sentences = [sentence for abstract in distinct for sentence in abstract.sentences]
    return [normalise(s.text) for s in sentences], [s.polarity for s in sentences]


def train(folder: Path) -> None:
    """Write paper-polarity.npz and paper-outcome.npz."""
    texts, polarities = labelled_sentences(fetch_abstracts("train"))
    model = make_svm()
    matrix = model[:-1].fit_transform(texts)
    model["svm"].fit(matrix, polarities)
    to_arrays(model, POLARITIES).save(folder / "paper-polarity.npz")
    model["svm"].fit(matrix, ["none" if polarity == "none" else "outcome" for polarity in polarities])
    to_arrays(model, ("outcome", "none")).save(folder / "paper-outcome.npz")
