"""The panel that compares summarisers."""

import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cache
from html import escape

import ipywidgets
import pandas as pd
from matplotlib.figure import Figure

from evidenceqa.display.look import MUTED, PALETTE, plot_style, show
from evidenceqa.errors import EvidenceError
from evidenceqa.evaluation.displays import CurveDisplay
from evidenceqa.evaluation.measures import REFERENCES, Run, TopicReferences, Unit, run_system
from evidenceqa.evaluation.result import HEADLINE, Result
from evidenceqa.evaluation.rouge import VARIANTS
from evidenceqa.evaluation.running import TopicsLike, find_topics
from evidenceqa.evaluation.systems import BUILT_IN, SystemLike, make_system
from evidenceqa.evaluation.tables import Table
from evidenceqa.progress import Progress
from evidenceqa.widgets.panel import Downloader, classed, column, reveal, row
from evidenceqa.widgets.research.frame import Rerun, ResearchPanel, Ticks, page, watch
from evidenceqa.widgets.status import Status

_RATIOS = tuple(step / 20 for step in range(1, 11))
_SOURCES = {"sample": "Sample (offline)", "test": "Benchmark: test", "train": "Benchmark: train"}
_USUAL = ("ours", "paper", "mmr", "random")
_TABLES = ("Scores", "ROUGE", "Harms and hedges", "Paired tests")
_OTHER_TESTS = ("F", "precision", "recall", "ROC area", "harms kept", "hedges kept")


class EvaluationPanel(ResearchPanel):
    """Choose systems, topics and a ratio, and see curves, tables and one topic's summaries.

    A system is measured once at every ratio of the slider, so moving it only draws again. A download holds
    every ratio.

    Parameters
    ----------
    systems : mapping, optional
        The user's own systems by name, as ``evaluate`` takes them.
    topics : str, path, Topic or iterable of Topic, default "sample"
        As ``evaluate`` takes them.

    Attributes
    ----------
    result : Result or None
        What is shown.

    Raises
    ------
    EvidenceError
        If a system or the topics cannot be used.
    """

    def __init__(
        self, systems: Mapping[str, SystemLike] | None = None, topics: TopicsLike = "sample"
    ) -> None:
        own = dict(systems or {})
        self._systems = {name: name for name in (*_USUAL, *BUILT_IN)} | own
        named = topics if isinstance(topics, str) and topics in _SOURCES else "own"
        sources = _SOURCES | ({"own": "Your topics"} if named == "own" else {})
        given = topics if isinstance(topics, str | os.PathLike) else find_topics(topics)
        self._references = cache(
            lambda name: list(map(TopicReferences, find_topics(given if name == "own" else name)))
        )
        self._runs: dict[tuple[str, Unit, str], Run] = {}
        self._whole: Result | None = None
        self.result: Result | None = None
        self._curves: list[CurveDisplay] = []

        options = [(label, name) for name, label in sources.items()]
        self.source = ipywidgets.Dropdown(options=options, value=named, description="Topics")
        self.subset = classed(
            ipywidgets.SelectMultiple(rows=4, description="Only these (none: all)"), "eq-grow"
        )
        self.systems = Ticks("Systems", self._systems, [*_USUAL, *own])
        self.ratio = ipywidgets.SelectionSlider(
            options=_RATIOS, value=0.2, description="Compression ratio", continuous_update=False
        )
        self.unit = ipywidgets.Dropdown(options=["sentences", "words"], description="Ratio of")
        self.variant = ipywidgets.Dropdown(options=VARIANTS, value="ROUGE-Lsum", description="ROUGE variant")
        self.reference = ipywidgets.Dropdown(options=REFERENCES, description="Against the expert's")
        self.view = ipywidgets.ToggleButtons(options=_TABLES)
        self.all_ratios = ipywidgets.Checkbox(description="Show all ratios", indent=False)
        self.tested = ipywidgets.Dropdown(
            options=[("Chosen ROUGE", ""), *((name, name) for name in _OTHER_TESTS)],
            description="Test on",
        )
        self.baseline = ipywidgets.Dropdown(description="Baseline")
        self._pairing = classed(row(self.tested, self.baseline), "eq-hidden")
        self.downloads = {
            kind: ipywidgets.Button(description=kind, tooltip="Download this table, with all ratios")
            for kind in ("CSV", "LaTeX")
        }
        self.topic = classed(ipywidgets.Dropdown(description="Open a topic"), "eq-grow")
        self.system = ipywidgets.Dropdown(description="Summary by")
        self.figure, self.table, self.summaries = (ipywidgets.HTML() for _ in range(3))
        self.status, self._downloader = Status(), Downloader()
        self.rerun = Rerun(self.status, self._start)
        self._results = column(
            self.figure,
            row(classed(self.view, "eq-grow"), self.all_ratios, *self.downloads.values()),
            self._pairing,
            self.table,
            classed(row(self.topic, self.system), "eq-toolbar"),
            self.summaries,
        )
        super().__init__(
            classed(column(classed(row(self.source, self.subset), "eq-top"), self.systems), "eq-tray"),
            row(self.ratio, self.unit, self.variant, self.reference),
            self.status,
            self.rerun,
            self._results,
            self._downloader,
            pages=[self.figure, self.table, self.summaries],
        )
        self._take(self._measure(lambda *_: None))
        self._connect()

    def _connect(self) -> None:
        guard = self.status.guard
        watch(self._start, self.source, self.unit, *self.systems.boxes.values())
        for handler, controls in {
            self._narrow: [self.subset, self.variant, self.reference],
            self._draw: [self.ratio],
            self._tabulate: [self.view, self.all_ratios, self.tested, self.baseline],
            self._open: [self.topic, self.system],
        }.items():
            watch(self._when_shown(guard(handler)), *controls)
        self.downloads["CSV"].on_click(guard(lambda: self._offer("csv", self._table(None).to_csv())))
        self.downloads["LaTeX"].on_click(guard(lambda: self._offer("tex", self._table(None).to_latex())))

    def _when_shown(self, handler: Callable[[], object]) -> Callable[[object], object]:
        """A handler that waits while there is no result, and so leaves the message about that in place."""
        return lambda _: self.result and handler()

    def _start(self, _: object) -> None:
        self.result = None
        reveal(self._results, False)
        self.rerun.run(self._measure, self._take)

    def _measure(self, progress: Progress) -> Result:
        source, unit, names = self.source.value, self.unit.value, self.systems.ticked
        if not names:
            raise EvidenceError("Tick one system or more.")
        progress("Fetching the topics", 0, 1)
        references = self._references(source)
        topics = tuple(own.topic for own in references)

        def counted(name: str) -> Iterator[TopicReferences]:
            for done, own in enumerate(references):
                progress(f"Measuring {name}", done, len(references))
                yield own

        for name in names:
            if (source, unit, name) not in self._runs:
                system = make_system(name, self._systems[name], topics)
                self._runs[source, unit, name] = run_system(system, counted(name), _RATIOS, unit)
        return Result({name: self._runs[source, unit, name] for name in names}, topics, _RATIOS, unit)

    def _take(self, whole: Result) -> None:
        if self._whole is None or self._whole.topics != whole.topics:
            self.subset.options = self.topic.options = [(topic.question, topic.id) for topic in whole.topics]
            self.topic.index = 0
        for menu, usual in ((self.system, None), (self.baseline, "paper")):
            chosen = next(name for name in (menu.value, usual, *whole.runs) if name in whole.runs)
            menu.options = list(whole.runs)
            menu.value = chosen
        self._whole = whole
        self._narrow()
        reveal(self._results, True)

    def _narrow(self) -> None:
        whole = self._whole
        assert whole is not None
        topics = tuple(topic for topic in whole.topics if topic.id in self.subset.value) or whole.topics
        result = Result(whole.runs, topics, whole.ratios, whole.unit)
        self._curves = [result.plot_roc()] if result.scores["ROC area"].count() else []
        self._curves.append(result.plot_rouge(self.variant.value, self.reference.value))
        self.result = result
        self._draw()

    def _draw(self) -> None:
        result, ratio = self._shown, self.ratio.value
        points = result.scores[result.scores["ratio"] == ratio].groupby("system", sort=False)
        with plot_style():
            figure = Figure((8.8, 3.5 + 0.1 * len(result.runs)), layout="constrained")
            for display, ax in zip(self._curves, figure.subplots(1, 2), strict=False):
                display.plot(ax)
                if display.chance:
                    means = points[["specificity", "recall"]].mean()
                    colours = [PALETTE[style % len(PALETTE)] for style in range(len(means))]
                    ax.scatter(1 - means["specificity"], means["recall"], 30, colours, zorder=3)
                else:
                    ax.axvline(ratio, color=MUTED, linewidth=0.6)
            self.figure.value = show(
                figure, f"{'; '.join(map(repr, self._curves))}; ratio {ratio} marked"
            ).body
        self._tabulate()
        self._open()

    def _table(self, ratio: float | None) -> Table:
        result, variant, reference = self._shown, self.variant.value, self.reference.value
        if self.view.value == "ROUGE":
            return result.rouge_table(reference, ratio=ratio)
        if self.view.value == "Harms and hedges":
            return result.survival_table(ratio=ratio)
        if self.view.value == "Scores":
            return result.table([name.replace("ROUGE-Lsum", variant) for name in HEADLINE], ratio=ratio)
        # Each ratio is tested apart, so that a row reads the same whether or not the others are shown.
        measure = self.tested.value or f"{variant} F ({reference})"
        tests = [
            result.compare(self.baseline.value, measure, ratio=own)
            for own in (result.ratios if ratio is None else [ratio])
        ]
        return replace(
            tests[0],
            frame=pd.concat([test.frame for test in tests], ignore_index=True),
            notes=(f"The measure is {measure}. Holm's correction is within each ratio.", *result.notes),
        )

    def _tabulate(self) -> None:
        reveal(self._pairing, self.view.value == "Paired tests")
        try:
            self.table.value = self._table(None if self.all_ratios.value else self.ratio.value).html()
        except EvidenceError as error:
            self.table.value = f'<p class="eq-notice">{escape(str(error))}</p>'

    def _open(self) -> None:
        assert self._whole is not None
        topic = next(topic for topic in self._whole.topics if topic.id == self.topic.value)
        choice = self._whole.runs[self.system.value].choices[topic.id, self.ratio.value]
        written = choice if isinstance(choice, str) else ""
        chosen = [] if isinstance(choice, str) else [topic.sentences[place] for place in choice]
        self.summaries.value = page(
            "topic", topic=topic, system=self.system.value, chosen=chosen, written=written
        )

    def _offer(self, suffix: str, text: str) -> None:
        self._downloader.offer(f"{self.view.value.lower().replace(' ', '-')}.{suffix}", text.encode())

    @property
    def _shown(self) -> Result:
        assert self.result is not None
        return self.result
