"""Learning, reviewing, trying and saving a list of hedge keywords."""

from collections.abc import Iterable
from math import ceil
from pathlib import Path

import ipywidgets

from evidenceqa.datasets.hedge_pool import sentences_of
from evidenceqa.errors import EvidenceError
from evidenceqa.reading.hedges import Keyword, KeywordList, find_cues, load_keywords
from evidenceqa.records import Record
from evidenceqa.sources.files import Upload, read
from evidenceqa.sources.sample import load_sample
from evidenceqa.views.look import fill
from evidenceqa.widgets.panel import classed, column, note, on_enter, reveal, row
from evidenceqa.widgets.research.frame import ResearchPanel, watch
from evidenceqa.widgets.status import Progress, Status
from evidenceqa.widgets.transfer import Downloader, Uploader

_FOLDER = Path(__file__).parent
_PAGE = 8
_VERDICTS = {"Accept": "accepted", "Reject": "rejected"}


class KeywordReview(ResearchPanel):
    """A row for each keyword, to accept or reject. ``keywords`` is the list as it now stands.

    It opens on the shipped list unless given another. Each keyword's example comes from ``records``.
    """

    def __init__(self, keywords: KeywordList | None = None, records: Iterable[Record] | None = None) -> None:
        self.keywords = keywords or load_keywords()
        self._take_examples(list(load_sample() if records is None else records))
        self._verdicts: dict[str, str] = {}
        self.status, self.downloader = Status(), Downloader()
        self.path = ipywidgets.Text(
            description="A file or folder of your own abstracts", placeholder="pubmed.nbib"
        )
        self.learn_button = ipywidgets.Button(description="Learn keywords")
        self.search = ipywidgets.Text(description="Find or add a phrase")
        self.add_button = ipywidgets.Button(description="Add")
        self.page = ipywidgets.Dropdown(description="Page")
        self.save_button = ipywidgets.Button(description="Download the list", button_style="primary")
        self.sentence = ipywidgets.Text(
            "The drug may help, and users were more likely to sleep.", description="Try a sentence"
        )
        self.summary, self.trial, self.rows = ipywidgets.HTML(), ipywidgets.HTML(), column()
        upload = Uploader("Open a saved list", self.open_saved, multiple=False)
        super().__init__(
            classed(
                row(classed(self.path, "eq-grow"), self.learn_button, upload, self.save_button), "eq-tray"
            ),
            self.status,
            self.summary,
            row(classed(self.search, "eq-grow"), self.add_button, self.page),
            self.rows,
            row(classed(self.sentence, "eq-grow")),
            self.trial,
            self.downloader,
            pages=[self.summary, self.trial],
        )
        guard = self.status.guard
        self.learn_button.on_click(guard(self._learn))
        on_enter(self.path, guard(self._learn))
        self.add_button.on_click(guard(self._add))
        self.save_button.on_click(
            guard(lambda: self.downloader.offer("keywords.json", self.keywords.to_json().encode()))
        )
        watch(guard(self._show_list), self.search)
        watch(lambda _: self._show_rows(), self.page)
        watch(guard(self._show_effect), self.sentence)
        self._show_list()

    def open_saved(self, uploads: list[Upload]) -> None:
        """Review a list that was saved."""
        with self.status.reporting():
            self.keywords, self._verdicts = KeywordList.from_json(bytes(uploads[0].data), uploads[0].name), {}
            self._show_list()

    def _learn(self) -> None:
        if not (path := self.path.value.strip()):
            raise EvidenceError("Give the path of a file or folder of abstracts to learn from.")

        def work(progress: Progress) -> tuple[KeywordList, list[Record]]:
            from evidenceqa.training.keywords import learn_keywords

            progress("Reading", 0, 1)
            records = list(read(path))
            progress("Learning", 0, 1)
            return learn_keywords(records), records

        self.status.run(work, lambda learned: self._take_learned(*learned), [self.learn_button])

    def _take_learned(self, keywords: KeywordList, records: list[Record]) -> None:
        """Verdicts given in this panel carry over, so that learning again loses none."""
        listed = {keyword.phrase for keyword in keywords.keywords}
        self.keywords = keywords.review(
            accept=[phrase for phrase, verdict in self._verdicts.items() if verdict == "accepted"],
            reject=[p for p, verdict in self._verdicts.items() if verdict == "rejected" and p in listed],
        )
        self._take_examples(records)
        self._show_list()

    def _take_examples(self, records: list[Record]) -> None:
        self._sentences = sentences_of(records)
        self._paraphrases = any(record.paraphrase for record in records)

    def _add(self) -> None:
        self._judge(Keyword(self.search.value).phrase, "accepted")
        self._show_list()

    def _judge(self, phrase: str, verdict: str) -> None:
        accepted = verdict == "accepted"
        self.keywords = self.keywords.review(accept=[phrase] * accepted, reject=[phrase] * (not accepted))
        self._verdicts[phrase] = verdict
        self._show_effect()

    def _matching(self) -> list[Keyword]:
        wanted = self.search.value.strip().lower()
        return [k for k in self.keywords.keywords if not wanted or Keyword(wanted).phrase in k.phrase]

    def _show_list(self) -> None:
        pages = max(1, ceil(len(self._matching()) / _PAGE))
        self.page.options = {f"{number + 1} of {pages}": number for number in range(pages)}
        self.page.value = 0
        reveal(self.page, pages > 1)
        self._show_rows()
        self._show_effect()

    def _show_rows(self) -> None:
        shown = self._matching()[(self.page.value or 0) * _PAGE :][:_PAGE]
        self.rows.children = list(map(self._row, shown)) or [
            note("No keyword matches. “Add” puts it in the list.")
        ]

    def _row(self, keyword: Keyword) -> ipywidgets.HBox:
        finder = KeywordList().review(accept=keyword.phrase)
        opening = keyword.phrase.split()[0]
        example = next((s for s in self._sentences if opening in s.lower() and finder.is_hedged(s)), "")
        about = fill(
            _FOLDER / "keyword.html", keyword=keyword, example=example, cues=finder.find_cues(example)
        )
        verdict = ipywidgets.ToggleButtons(
            options=_VERDICTS,
            value=None if keyword.verdict == "unreviewed" else keyword.verdict,
            tooltips=[f"{verb} “{keyword.phrase}”" for verb in _VERDICTS],
        )
        watch(self.status.guard(lambda: self._judge(keyword.phrase, verdict.value)), verdict)
        return classed(row(classed(ipywidgets.HTML(about), "eq-grow"), verdict), "eq-keyword")

    def _show_effect(self) -> None:
        text = self.sentence.value
        self.summary.value = fill(
            _FOLDER / "list.html", keywords=self.keywords, paraphrases=self._paraphrases
        )
        readings = {"This list": self.keywords.find_cues(text), "Default detector": find_cues(text)}
        self.trial.value = fill(_FOLDER / "trial.html", text=text, readings=readings)
