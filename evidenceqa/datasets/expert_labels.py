"""Corpora that people labelled, on which the product is measured and never trained.

Evidence Inference (Lehman et al. 2019; DeYoung et al. 2020) has doctors' labels of results' directions.
BC5CDR (Li et al., 2016) has mentions of diseases and chemicals.
"""

import gzip
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple

from evidenceqa.datasets.mirror import checksums, fetch_file, fetch_rows
from evidenceqa.records import Record

Split = Literal["train", "validation", "test"]

_DIRECTIONS = {
    "significantly increased": "higher",
    "significantly increase": "higher",
    "significantly decreased": "lower",
    "no significant difference": "no clear difference",
}
_BODY = re.compile(r"^BODY[.:]", re.M)
_ABSTRACT = re.compile(r"^ABSTRACT(?:\.([^\n]*?))?:[^\S\n]*$", re.M)


@dataclass(frozen=True, slots=True)
class Prompt:
    """The doctors' answer for one outcome of one trial, with the passages that they gave as evidence.

    ``evidence`` holds the passages that lie in the abstract, and not those in the article's body.
    """

    id: str
    pmcid: str
    record: Record
    outcome: str
    treatment: str
    comparator: str
    direction: str
    evidence: tuple[str, ...]


def fetch_prompts(split: Split) -> list[Prompt]:
    """The prompts of a split's articles whose label and reasoning a second doctor accepted."""
    articles = _article_ids(split)
    answers = defaultdict(list)
    for row in fetch_rows("v2_annotations.csv"):
        if row["Valid Label"] == row["Valid Reasoning"] == "True" and row["Label"] in _DIRECTIONS:
            answers[row["PromptID"]].append(row)
    prompts = []
    for row in fetch_rows("prompts_merged.csv"):
        given = answers[row["PromptID"]]
        if not (given and row["PMCID"] in articles and (article := _article(row["PMCID"]))):
            continue
        record, body = article
        passages = {
            " ".join(answer["Annotations"].split()): 0 <= int(answer["Evidence Start"]) < body
            for answer in given
        }
        prompts.append(
            Prompt(
                id=row["PromptID"],
                pmcid=row["PMCID"],
                record=record,
                outcome=row["Outcome"].strip(),
                treatment=row["Intervention"].strip(),
                comparator=row["Comparator"].strip(),
                direction=Counter(_DIRECTIONS[answer["Label"]] for answer in given).most_common(1)[0][0],
                evidence=tuple(text for text, inside in passages.items() if inside),
            )
        )
    return prompts


def _article_ids(split: Split) -> set[str]:
    return set(fetch_file(f"{split}_article_ids.txt").read_text(encoding="utf-8").split())


@cache
def _article(pmcid: str) -> tuple[Record, int] | None:
    """An article's title and abstract, and the offset of its body. None where the file marks no body."""
    name = f"txt_files/PMC{pmcid}.txt"
    if not any(known.endswith(name) for known in checksums()):
        return None
    text = fetch_file(name).read_text(encoding="utf-8")
    if not (body := _BODY.search(text)):
        return None
    front, *sections = _ABSTRACT.split(text[: body.start()])
    title, _, unlabelled = front.removeprefix("TITLE:").strip().partition("\n\n")
    paragraphs = [unlabelled] + [
        f"{label.rpartition('.')[2]}: {words.strip()}" if label else words
        for label, words in zip(sections[::2], sections[1::2], strict=True)
        if words.strip()
    ]
    return Record(title=title, abstract="\n\n".join(paragraphs)), body.start()


class MarkedText(NamedTuple):
    """A title and abstract, with the (start, end, "Disease" or "Chemical") of each mention."""

    text: str
    mentions: frozenset[tuple[int, int, str]]


def fetch_marked_texts(part: Literal["Training", "Development", "Test"]) -> list[MarkedText]:
    """The titles and abstracts of one of BC5CDR's three sets."""
    content = gzip.decompress(fetch_file(f"CDR_{part}Set.PubTator.txt.gz").read_bytes()).decode()
    texts = []
    for block in content.strip().split("\n\n"):
        title, abstract, *lines = block.splitlines()
        # The other lines hold relations between mentions.
        rows = [row for line in lines if (row := line.split("\t"))[1].isdigit()]
        text = f"{title.split('|', 2)[2]} {abstract.split('|', 2)[2]}"
        texts.append(MarkedText(text, frozenset((int(row[1]), int(row[2]), row[4]) for row in rows)))
    return texts
