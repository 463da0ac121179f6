"""The panel that looks into the paper's outcome and polarity SVMs."""

import threading
from functools import cache, partial

import ipywidgets

from evidenceqa.display.wording import cite
from evidenceqa.errors import EvidenceError
from evidenceqa.evaluation.running import find_topics
from evidenceqa.papers.niu.cross_validation import CrossValidation, Guesses, Shipped
from evidenceqa.papers.niu.features import FEATURE_SETS
from evidenceqa.progress import Progress
from evidenceqa.topics import TopicSentence
from evidenceqa.widgets.panel import classed, column, note, reveal, row
from evidenceqa.widgets.research.frame import Rerun, ResearchPanel, Scroller, Ticks, page, watch
from evidenceqa.widgets.status import Status

_EXAMPLE = "Aspirin reduced the risk of stroke, with no increase in major bleeding."
_SOURCES = {"Sample (offline)": "sample", "Benchmark: train": "train"}
_ABOUT = {
    "sample": "The shipped SVM on the model-written sample, for demonstration only. A feature set that is "
    "not ticked is switched off, and nothing is refitted.",
    "train": "Model-labelled sentences, each guessed by an SVM refitted on the other nine folds with the "
    "ticked feature sets.",
}
_PAGE = 6


@cache
def _classifier(source: str) -> Shipped | CrossValidation:
    return (Shipped if source == "sample" else CrossValidation)(find_topics(source))


class PolarityPanel(ResearchPanel):
    """Type a sentence and see the features behind its class; switch feature sets; browse the mistakes.

    Parameters
    ----------
    sentence : str, optional
        The sentence to open with.

    Attributes
    ----------
    guesses : Guesses or None
        The numbers behind the confusion matrix.
    """

    def __init__(self, sentence: str = _EXAMPLE) -> None:
        self.guesses: Guesses | None = None
        self._cell: tuple[str, str] = "", ""
        self._first = 0
        self._fitting = threading.Lock()
        self.cells: dict[tuple[str, str], ipywidgets.Button] = {}

        self.sentence = ipywidgets.Textarea(sentence, description="Sentence", rows=2)
        self.source = ipywidgets.Dropdown(options=_SOURCES, description="Data")
        self.task = ipywidgets.Dropdown(
            options={"Polarity": "polarity", "Outcome": "outcome"}, description="Task"
        )
        self.feature_sets = Ticks("Feature sets", FEATURE_SETS, FEATURE_SETS)
        self.explanation, self.scores, self.heading = (ipywidgets.HTML() for _ in range(3))
        self.matrix = classed(ipywidgets.GridBox(), "eq-matrix")
        self.examples = column()
        self.more = ipywidgets.Button(description="More")
        self.status = Status()
        self.rerun, self._scroller = Rerun(self.status, self._start), Scroller()
        self._results = column(
            classed(row(self.matrix, classed(self.scores, "eq-grow")), "eq-toolbar", "eq-top"),
            row(classed(self.heading, "eq-grow"), self.more),
            self.examples,
        )
        super().__init__(
            classed(column(row(self.source, self.task), self.feature_sets), "eq-tray"),
            classed(column(self.sentence, self.status, self.rerun, self.explanation), "eq-explained"),
            self._results,
            self._scroller,
            pages=[self.explanation, self.scores],
        )
        self._take(self._guess(lambda *_: None))
        watch(self._start, self.source, self.task, *self.feature_sets.boxes.values())
        explain = self.status.guard(self._explain, lambda: setattr(self.explanation, "value", ""))
        watch(lambda _: self.guesses and explain(), self.sentence)
        self.more.on_click(self.status.guard(lambda: self._list(self._cell, self._first + _PAGE)))

    def _start(self, _: object) -> None:
        self.guesses, self.explanation.value = None, ""
        reveal(self._results, False)
        self.rerun.run(self._guess, self._take)

    def _guess(self, progress: Progress) -> Guesses:
        if not (sets := self.feature_sets.ticked):
            raise EvidenceError("Tick one feature set or more.")
        # Work that was replaced while it waited stops at its next step, and fits nothing.
        with self._fitting:
            progress("Fetching the sentences", 0, 1)
            classifier = _classifier(self.source.value)
            progress("Classifying them", 0, 1)
            return classifier.guesses(sets, self.task.value)

    def _take(self, guesses: Guesses) -> None:
        self.guesses, counts = guesses, guesses.confusion()
        grid = [note("Given ↓  Guess →"), *map(note, counts)]
        self.cells = {}
        for given in counts.index:
            grid.append(note(given))
            for guess in counts:
                button = ipywidgets.Button(description=str(counts.at[given, guess]))
                button.tooltip = f"Given {given}, guessed {guess}"
                button.on_click(self.status.guard(partial(self._list, (given, guess))))
                grid.append(classed(button, "eq-right" if given == guess else "eq-wrong"))
                self.cells[given, guess] = button
        self.matrix.layout.grid_template_columns = f"auto repeat({len(counts)}, 64px)"
        self.matrix.children = grid
        self.scores.value = page("classes", guesses=guesses, about=_ABOUT[self.source.value])
        # The gravest mistake first: a harm that is called a benefit.
        gravest = ("negative", "positive") if guesses.task == "polarity" else ("outcome", "none")
        self._list(self._cell if self._cell in self.cells else gravest)
        self._explain()
        reveal(self._results, True)

    def _explain(self) -> None:
        text = " ".join(self.sentence.value.split())
        svm = _classifier(self.source.value).svm(text, self.feature_sets.ticked, self.task.value)
        margins = dict(zip(svm.classes, svm.margins([text])[0], strict=True))
        best = max(margins, key=margins.__getitem__)
        intercepts = dict(zip(svm.classes, svm.intercepts.tolist(), strict=True))
        self.explanation.value = page(
            "explanation",
            text=text,
            best=best,
            margins=margins,
            intercepts=intercepts,
            found=svm.explain(text),
        )

    def _list(self, cell: tuple[str, str], first: int = 0) -> None:
        assert self.guesses is not None
        sentences = self.guesses.cell(*cell)
        self._cell, self._first = cell, first if first < len(sentences) else 0
        shown = sentences[self._first : self._first + _PAGE]
        for own, button in self.cells.items():
            (button.add_class if own == cell else button.remove_class)("eq-picked")
        extent = f"{self._first + 1} to {self._first + len(shown)} of {len(sentences)}" if shown else "none"
        self.heading.value = f"<h3>Given {cell[0]}, guessed {cell[1]}: {extent}</h3>"
        reveal(self.more, len(sentences) > _PAGE)
        self.examples.children = list(map(self._example, shown))

    def _show(self, text: str) -> None:
        self.sentence.value = text
        self._scroller.show("eq-explained")

    def _example(self, sentence: TopicSentence) -> ipywidgets.HBox:
        button = classed(ipywidgets.Button(description="Explain"), "eq-quiet")
        button.on_click(lambda _: self._show(sentence.text))
        text = classed(
            ipywidgets.HTML(page("example", text=sentence.text, source=cite(sentence.record))), "eq-grow"
        )
        return classed(row(text, button), "eq-top")
