"""Learning, reviewing, trying and saving a list of hedge keywords."""

import os
from collections.abc import Iterable
from itertools import count
from math import ceil
from pathlib import Path

import ipywidgets

from evidenceqa.datasets.hedging import sentences_of
from evidenceqa.display.look import fill
from evidenceqa.errors import EvidenceError
from evidenceqa.progress import Progress
from evidenceqa.reading.hedges import Keyword, KeywordList, find_cues, load_keywords
from evidenceqa.records import Record
from evidenceqa.sources.files import Upload, read
from evidenceqa.sources.sample import load_sample
from evidenceqa.widgets.panel import (
    Downloader,
    Uploader,
    classed,
    column,
    note,
    on_enter,
    plain_path,
    reveal,
    row,
)
from evidenceqa.widgets.research.frame import ResearchPanel, watch
from evidenceqa.widgets.status import Status

_FOLDER = Path(__file__).parent
_PAGE = 8
_VERDICTS = {"Accept": "accepted", "Reject": "rejected"}


class KeywordReview(ResearchPanel):
    """A row for each keyword, to accept or reject.

    Parameters
    ----------
    keywords : KeywordList, optional
        The list to start from, where ``file`` holds none yet. The default is the shipped one.
    records : iterable of Record, optional
        Where each keyword's example comes from. The default is the sample.
    file : str or path-like, optional
        The panel opens on the list in this file, and writes each change to it at once.

    Attributes
    ----------
    keywords : KeywordList
        The list as it now stands.

    Raises
    ------
    EvidenceError
        If ``file`` exists and is not a keyword list. It is left as it is.
    """

    def __init__(
        self,
        keywords: KeywordList | None = None,
        records: Iterable[Record] | None = None,
        *,
        file: str | os.PathLike[str] | None = None,
    ) -> None:
        if keywords is not None and not isinstance(keywords, KeywordList):
            raise EvidenceError('keywords must be a KeywordList. Name a file with file="keywords.json".')
        self._file = None if file is None else KeywordFile(file)
        self.keywords = keywords or load_keywords()
        self.keywords = self._latest()
        self._take_examples(list(load_sample() if records is None else records))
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
        """Review a list that was saved. The list that the panel's file held is kept under another name.

        Parameters
        ----------
        uploads : list of Upload
            The first is the list. If it is none, the panel says so and changes nothing.
        """
        with self.status.reporting():
            self._replace(KeywordList.from_json(bytes(uploads[0].data), uploads[0].name))

    def _latest(self) -> KeywordList:
        return self._file.latest(self.keywords) if self._file else self.keywords

    def _replace(self, keywords: KeywordList) -> None:
        if self._file and (copy := self._file.write(keywords, copy_old=True)):
            self.status.say(f"The list that was here is kept as {copy.name}.")
        self.keywords = keywords
        self._show_list()

    def _learn(self) -> None:
        if not (path := plain_path(self.path)):
            raise EvidenceError("Give the path of a file or folder of abstracts to learn from.")

        def work(progress: Progress) -> tuple[KeywordList, list[Record]]:
            from evidenceqa.papers.szarvas.learning import learn_keywords

            progress("Reading", 0, 1)
            records = list(read(path))
            progress("Learning", 0, 1)
            return learn_keywords(records), records

        self.status.run(work, lambda learned: self._take_learned(*learned), [self.learn_button])

    def _take_learned(self, keywords: KeywordList, records: list[Record]) -> None:
        """Learning again loses no verdict, unless the list is the shipped one, which she has not touched."""
        earlier = self._latest()
        self._take_examples(records)
        self._replace(keywords if earlier == load_keywords() else keywords.with_verdicts_of(earlier))

    def _take_examples(self, records: list[Record]) -> None:
        self._sentences = sentences_of(records)
        self._paraphrases = any(record.paraphrase for record in records)

    def _add(self) -> None:
        self._judge(Keyword(self.search.value).phrase, "accepted")
        self._show_list()

    def _judge(self, phrase: str, verdict: str) -> None:
        keywords = self._latest()
        listed = any(keyword.phrase == phrase for keyword in keywords.keywords)
        # A row may outlive its phrase, where another panel has replaced the file's list.
        if verdict == "accepted" or not listed:
            keywords = keywords.review(accept=phrase)
        self.keywords = keywords.review(reject=phrase) if verdict == "rejected" else keywords
        self._show_effect()
        if self._file:
            self._file.write(self.keywords)

    def _show_list(self) -> None:
        wanted = self.search.value.strip() and Keyword(self.search.value).phrase
        # The order holds until the next search, so that no verdict moves a row to a page already seen.
        self._listed = [keyword for keyword in self.keywords.review_order if wanted in keyword.phrase]
        pages = max(1, ceil(len(self._listed) / _PAGE))
        self.page.options = {f"{number + 1} of {pages}": number for number in range(pages)}
        self.page.value = 0
        reveal(self.page, pages > 1)
        self._show_rows()
        self._show_effect()

    def _show_rows(self) -> None:
        now = {keyword.phrase: keyword for keyword in self.keywords.keywords}
        shown = [now.get(k.phrase, k) for k in self._listed[(self.page.value or 0) * _PAGE :][:_PAGE]]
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
            _FOLDER / "list.html", keywords=self.keywords, paraphrases=self._paraphrases, file=self._file
        )
        readings = {"This list": self.keywords.find_cues(text), "Default detector": find_cues(text)}
        self.trial.value = fill(_FOLDER / "trial.html", text=text, readings=readings)


class KeywordFile:
    """A list's file, which need not exist yet.

    Parameters
    ----------
    path : str or path-like
        A relative one stays where it is now, even if the working folder changes.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).expanduser().absolute()
        self._known: KeywordList | None = None

    def latest(self, otherwise: KeywordList) -> KeywordList:
        """Take up what another panel, a command or an earlier kernel wrote.

        Parameters
        ----------
        otherwise : KeywordList
            The list in hand.

        Returns
        -------
        KeywordList
            The file's list if it is new to this object, and else ``otherwise``.

        Raises
        ------
        EvidenceError
            If the file holds something else, which must then not be written over.
        """
        known, self._known = self._known, load_keywords(self.path) if self.path.exists() else None
        return otherwise if self._known is None or self._known == known else self._known

    def write(self, keywords: KeywordList, *, copy_old: bool = False) -> Path | None:
        """Put a list in the file.

        Parameters
        ----------
        keywords : KeywordList
            The list.
        copy_old : bool, default False
            Whether a different list in the file is first copied to a numbered one, such as keywords-1.json.

        Returns
        -------
        Path or None
            The copy, if one was made.

        Raises
        ------
        EvidenceError
            If the file cannot be written, or holds something other than a list.
        """
        self.latest(keywords)
        copy = None
        if copy_old and self._known is not None and self._known != keywords:
            names = (self.path.with_stem(f"{self.path.stem}-{number}") for number in count(1))
            copy = self._known.save(next(name for name in names if not os.path.lexists(name)))
        keywords.save(self.path)
        self._known = keywords
        return copy
