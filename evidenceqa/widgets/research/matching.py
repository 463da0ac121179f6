"""The panel in which the user checks how an expert's summary was matched to its abstracts."""

import os
from functools import partial
from itertools import groupby
from pathlib import Path

import ipywidgets

from evidenceqa.errors import EvidenceError
from evidenceqa.evaluation.matching import cited_sentences, correct_match, match_summary
from evidenceqa.evaluation.running import TopicsLike, find_topics
from evidenceqa.evaluation.topic_files import save_topics
from evidenceqa.topics import Topic
from evidenceqa.views.wording import cite
from evidenceqa.widgets.panel import classed, column, note, row
from evidenceqa.widgets.research.frame import ResearchPanel, page, watch
from evidenceqa.widgets.status import Status


class MatchingPanel(ResearchPanel):
    """Step through each summary's sentences, tick what each rests on, and save.

    ``topics`` always holds the corrections so far, ready for ``evaluate``.
    """

    def __init__(self, topics: TopicsLike = "sample") -> None:
        found = find_topics(topics)
        if bare := [topic.id for topic in found if not topic.summary]:
            raise EvidenceError(f"Topic {bare[0]} has no summary to match.")
        self.topics = [match_summary(topic) for topic in found]
        file = Path(topics).expanduser() if isinstance(topics, str | os.PathLike) else Path()
        # Only the file that was opened, and those that were saved here, may be written over.
        self._own_files = {file.resolve()}
        self._place = 0
        self.boxes: dict[str, ipywidgets.Checkbox] = {}

        options = [(topic.question, place) for place, topic in enumerate(found)]
        self.topic = classed(ipywidgets.Dropdown(options=options, description="Topic"), "eq-grow")
        self.back = ipywidgets.Button(description="Previous")
        self.forward = ipywidgets.Button(description="Next")
        self.confirm = ipywidgets.Button(description="Confirm and go on", button_style="primary")
        self.passage = ipywidgets.HTML()
        self._choices = classed(column(), "eq-choices")
        name = str(file.with_suffix(".json")) if file.is_file() else "matched-topics.json"
        self.path = classed(ipywidgets.Text(name, description="Save the topics as"), "eq-grow")
        self.save = ipywidgets.Button(description="Save")
        self.status = Status()
        super().__init__(
            row(self.topic, self.back, self.forward, self.confirm),
            self.passage,
            self._choices,
            row(self.path, self.save),
            self.status,
            pages=[self.passage],
        )
        self._go(0)
        watch(self.status.guard(partial(self._go, 0)), self.topic)
        self.back.on_click(self.status.guard(lambda: self._go(self._place - 1)))
        self.forward.on_click(self.status.guard(lambda: self._go(self._place + 1)))
        self.confirm.on_click(self.status.guard(self._confirm))
        self.save.on_click(self.status.guard(self._save))

    @property
    def _topic(self) -> Topic:
        return self.topics[self.topic.value]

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
        self._describe()

    def _confirm(self) -> None:
        self._correct()
        if self.forward.disabled and self.topic.value + 1 < len(self.topics):
            self.topic.value += 1
        else:
            self._go(self._place + 1)

    def _save(self) -> None:
        path = Path(self.path.value.strip()).expanduser()
        if path.is_file() and path.resolve() not in self._own_files:
            raise EvidenceError(f"{path} exists, and may hold other corrections. Choose another name.")
        self._own_files.add(save_topics(self.topics, path).resolve())
        passages = [passage for topic in self.topics for passage in topic.passages]
        checked = sum(passage.checked for passage in passages)
        self.status.say(f"Saved {path}, with {checked} of {len(passages)} summary sentences checked.")
