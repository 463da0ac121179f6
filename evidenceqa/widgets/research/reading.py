"""The panel that shows an abstract as the reader sees it, beside the paper's SVM."""

from itertools import groupby
from typing import NamedTuple

import ipywidgets

from evidenceqa.display.look import PALETTE
from evidenceqa.display.wording import cite
from evidenceqa.errors import EvidenceError
from evidenceqa.papers.niu.svm import load_svm
from evidenceqa.reading.analysis import read_study, reading_of
from evidenceqa.reading.study import Study
from evidenceqa.records import Record
from evidenceqa.sources.sample import load_sample
from evidenceqa.text.language import is_english
from evidenceqa.widgets.panel import classed, row
from evidenceqa.widgets.research.frame import ResearchPanel, page, watch
from evidenceqa.widgets.status import Status


class _Run(NamedTuple):
    """Words that are marked alike: with the arm that they mention, if any, and as an outcome or not."""

    text: str
    arm: int | None
    outcome: bool


class ReadingPanel(ResearchPanel):
    """Paste an abstract, and see its arms, outcomes and verdicts beside the classes of the paper's SVM.

    Parameters
    ----------
    abstract : str or Record, optional
        What to open with. The default is one of the sample's digests.

    Attributes
    ----------
    study : Study or None
        What is shown, as ``read_study`` gives it.

    Raises
    ------
    EvidenceError
        If ``abstract`` is neither a text nor a record.
    """

    def __init__(self, abstract: str | Record | None = None) -> None:
        sample = load_sample()
        first = sample[0] if abstract is None else abstract
        self._record = first if isinstance(first, Record) else Record(abstract=first)
        self.study: Study | None = None
        self.abstract = ipywidgets.Textarea(self._record.abstract, description="Abstract", rows=4)
        options = [(f"{cite(record)}: {record.title:.70}", record) for record in sample]
        self.example = ipywidgets.Dropdown(
            options=options, value=None, description="Or a digest of the sample"
        )
        self.read = ipywidgets.Button(description="Read", button_style="primary")
        self.reading, self.status = ipywidgets.HTML(), Status()
        super().__init__(
            self.abstract,
            row(self.read, classed(self.example, "eq-grow")),
            self.status,
            self.reading,
            pages=[self.reading],
        )
        show = self.status.guard(self._show, self._clear)
        show()
        self.read.on_click(show)
        watch(self.status.guard(self._clear), self.abstract)
        watch(self.status.guard(self._choose, self._clear), self.example)

    def _clear(self) -> None:
        self.study, self.reading.value = None, ""
        if self.abstract.value != self._record.abstract:
            self.example.value = None

    def _choose(self) -> None:
        if self.example.value:
            self._record = self.example.value
            self.abstract.value = self._record.abstract
            self._show()

    def _show(self) -> None:
        # A record keeps its title, and its mark as a paraphrase, for as long as its words are unchanged.
        typed = self.abstract.value
        record = self._record if typed == self._record.abstract else Record(abstract=typed)
        if not record.abstract:
            raise EvidenceError("Paste an abstract.")
        if not is_english(record.abstract):
            raise EvidenceError("This does not seem to be English, which is all that the reader knows.")
        self.study = study = read_study(record)
        svm = load_svm()
        margins = svm.margins([sentence.text for sentence in study.sentences])
        self.reading.value = page(
            "reading",
            study=study,
            runs=_runs(study),
            by_svm=[(svm.classes[own.argmax()], own.max()) for own in margins],
            colours=PALETTE,
        )


def _runs(study: Study) -> list[list[_Run]]:
    """Each sentence's words, in runs."""
    text, shift = study.record.abstract, len(study.record.title) + 1
    arms = {
        at - shift: number
        for number, arm in enumerate(reading_of(study.record.title, text).arms)
        for mention in arm.mentions
        for at in range(*mention)
    }
    outcomes = {at for own in study.findings for at in range(own.start, own.start + len(own.outcome))}
    return [
        [
            _Run("".join(text[at] for at in run), *marks)
            for marks, run in groupby(range(own.start, own.end), lambda at: (arms.get(at), at in outcomes))
        ]
        for own in study.sentences
    ]
