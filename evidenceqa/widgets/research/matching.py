"""The panel in which the user checks how an expert's summary was matched to its abstracts."""

import os
from functools import partial
from itertools import groupby
from pathlib import Path

import ipywidgets

from evidenceqa.display.wording import cite, counted
from evidenceqa.errors import EvidenceError
from evidenceqa.evaluation.corrections import backup_name, find_corrections, holds_matches, with_corrections
from evidenceqa.evaluation.matching import cited_sentences, correct_match, match_summary
from evidenceqa.evaluation.running import TopicsLike, find_topics
from evidenceqa.evaluation.topic_files import read_topics, save_topics
from evidenceqa.topics import Topic
from evidenceqa.widgets.panel import classed, column, note, row
from evidenceqa.widgets.research.frame import ResearchPanel, page, watch
from evidenceqa.widgets.status import Status
from evidenceqa.writing import write_whole


class MatchingPanel(ResearchPanel):
    """Step through each summary's sentences, and tick what each rests on. Every change is saved at once.

    Parameters
    ----------
    topics : str, path, Topic or iterable of Topic, default "sample"
        As ``evaluate`` takes them.
    file : str or path, optional
        The JSON file of corrections, which is opened if it exists and is kept up to date. For topics.toml
        it is topics.json, which ``evaluate`` also finds. For topics with no file it is matched-topics.json.

    Attributes
    ----------
    topics : list of Topic
        With the corrections so far, ready for ``evaluate``.
    file : Path
        Where they are kept.

    Raises
    ------
    EvidenceError
        If a topic has no summary, or ``file`` is damaged or holds something else.
    """

    def __init__(self, topics: TopicsLike = "sample", *, file: str | os.PathLike[str] | None = None) -> None:
        source = Path("matched-topics.json")
        if isinstance(topics, str | os.PathLike) and topics not in ("sample", "train", "test"):
            source = Path(topics).expanduser()
            topics = read_topics(source, corrected=False)
        found = find_topics(topics)
        if bare := [topic.id for topic in found if not topic.summary]:
            raise EvidenceError(f"Topic {bare[0]} has no summary to match.")
        self.topics = [match_summary(topic) for topic in found]
        name = find_corrections(found, source) if file is None else Path(file).expanduser()
        self.file = name.absolute()
        if name.suffix.lower() != ".json":
            raise EvidenceError(
                f"Corrections are kept as JSON, so the name must end in .json, unlike {name}."
            )
        self._unsaved: dict[tuple[int, int], list[str]] = {}
        unfit = self._take_saved()
        self._copies: set[Path] = set()
        self._place = 0
        self.boxes: dict[str, ipywidgets.Checkbox] = {}

        options = [(topic.question, place) for place, topic in enumerate(found)]
        self.topic = classed(ipywidgets.Dropdown(options=options, description="Topic"), "eq-grow")
        self.back = ipywidgets.Button(description="Previous")
        self.forward = ipywidgets.Button(description="Next")
        self.confirm = ipywidgets.Button(description="Confirm and go on", button_style="primary")
        self.passage = ipywidgets.HTML()
        self._choices = classed(column(), "eq-choices")
        self.path = classed(ipywidgets.Text(str(name), description="Save the topics as"), "eq-grow")
        self.save = ipywidgets.Button(description="Save")
        self.status = Status()
        super().__init__(
            row(self.topic, self.back, self.forward, self.confirm),
            classed(self.status, "eq-saving"),
            self.passage,
            self._choices,
            row(self.path, self.save),
            pages=[self.passage],
        )
        self._resume(name, unfit)
        watch(self.status.guard(partial(self._go, 0)), self.topic)
        self.back.on_click(self.status.guard(lambda: self._go(self._place - 1)))
        self.forward.on_click(self.status.guard(lambda: self._go(self._place + 1)))
        self.confirm.on_click(self.status.guard(self._confirm))
        self.save.on_click(self.status.guard(self._save))

    @property
    def _topic(self) -> Topic:
        return self.topics[self.topic.value]

    def _resume(self, name: Path, unfit: int) -> None:
        """Open at the sentence after the last that was checked."""
        places = [(at, place) for at, topic in enumerate(self.topics) for place in range(len(topic.passages))]
        done = [step for step, (at, place) in enumerate(places) if self.topics[at].passages[place].checked]
        self.topic.value, place = places[min(max(done, default=-1) + 1, len(places) - 1)]
        self._go(place)
        said = [f"Opened {name}, with {self._progress}." if done else f"Each change is saved in {name}."]
        if unfit:
            said.append(f"Left out, as the topics have changed: {counted(unfit, 'correction')}.")
        self.status.say(
            " ".join([*said, *dict.fromkeys(own for topic in self.topics for own in topic.notes)])
        )

    @property
    def _progress(self) -> str:
        passages = [passage for topic in self.topics for passage in topic.passages]
        return f"{sum(passage.checked for passage in passages)} of {len(passages)} summary sentences checked"

    def _go(self, place: int) -> None:
        last = len(self._topic.passages) - 1
        self._place = min(max(place, 0), last)
        self.back.disabled, self.forward.disabled = self._place == 0, self._place == last
        passage = self._topic.passages[self._place]
        old, rows, self.boxes = self._choices.children, [], {}
        for record, sentences in groupby(cited_sentences(self._topic, passage), lambda own: own.record):
            rows.append(note(cite(record)))
            for sentence in sentences:
                ticked = sentence.id in (passage.matches or ())
                self.boxes[sentence.id] = ipywidgets.Checkbox(ticked, description=sentence.text, indent=False)
                rows.append(self.boxes[sentence.id])
        watch(self.status.guard(self._correct), *self.boxes.values())
        self._choices.children = rows
        for widget in old:
            widget.close()
        self._describe()

    def _describe(self) -> None:
        self.passage.value = page("passage", topic=self._topic, place=self._place)

    def _correct(self) -> None:
        ticked = [name for name, box in self.boxes.items() if box.value]
        self.topics[self.topic.value] = correct_match(self._topic, self._place, ticked)
        self._unsaved[self.topic.value, self._place] = ticked
        self._describe()
        self._keep()

    def _confirm(self) -> None:
        self._correct()
        if self.forward.disabled and self.topic.value + 1 < len(self.topics):
            said = self.status.message.value
            self.topic.value += 1
            self.status.message.value = said
        else:
            self._go(self._place + 1)

    def _take_saved(self) -> int:
        """Take in what the file holds, as another panel may have added to it. Counts what has no place."""
        if self.file.exists() and not holds_matches(self.file, self.topics):
            raise EvidenceError(
                f"{self.file} exists, and is no matching of these topics. Choose another name."
            )
        self.topics[:], unfit = with_corrections(self.topics, self.file)
        for (at, place), ids in self._unsaved.items():
            self.topics[at] = correct_match(self.topics[at], place, ids)
        return unfit

    def _keep(self) -> None:
        aside = ""
        if self._take_saved():
            backup = write_whole(backup_name(self.file), self.file.read_bytes())
            aside = f" The corrections that were left out are in {backup.name}."
        save_topics(self.topics, self.file)
        self._unsaved.clear()
        self.status.say(f"Saved {self.file.name}, with {self._progress}.{aside}")

    def _save(self) -> None:
        path = Path(self.path.value.strip()).expanduser()
        if path.resolve() == self.file.resolve():
            self._keep()
            return
        if path.is_file() and path.resolve() not in self._copies:
            raise EvidenceError(f"{path} exists, and may hold other corrections. Choose another name.")
        self._copies.add(save_topics(self.topics, path).resolve())
        self.status.say(
            f"Saved a copy as {path}, with {self._progress}. Changes still go to {self.file.name}."
        )
