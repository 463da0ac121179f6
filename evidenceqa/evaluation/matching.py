"""Turning an expert's summary into an extract (Niu, Zhu and Hirst, section 5.1), and how well that goes."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from evidenceqa import __version__
from evidenceqa.errors import EvidenceError
from evidenceqa.evaluation.rouge import overlap_score
from evidenceqa.evaluation.tables import Table, labels_note, topics_signature
from evidenceqa.locations import word_list
from evidenceqa.selection.pool import content_stems
from evidenceqa.terms import Term, american, find_terms
from evidenceqa.text.numbers import NUMBER, count_value, to_float
from evidenceqa.topics import Passage, Topic, TopicSentence, by_sentence

# Chosen on the train topics. A first match must hold this share of a sentence's concepts, and a second
# this share over again; a shared number says more than a shared word, and a rare word than a common one.
_LEAST_SHARES = (0.1, 0.2)
_NUMBER_WEIGHT = 3
_RARITY_POWER = 1.5

_WORD = re.compile(r"\w+")
_NUMBER_WORD = "|".join(line.split()[0] for line in word_list("number-words"))
_SPELLED = re.compile(rf"\b(?:{_NUMBER_WORD})\b(?:[- ](?:and[- ])?(?:{_NUMBER_WORD})\b)*")

_Concept = str | float


def match_summary(topic: Topic) -> Topic:
    """Match each sentence of the summary to the cited abstracts' sentence with most of its key concepts.

    Key concepts are medical terms under their usual names, numbers and content words. A sentence gets a
    second match when its content is split between two, and none when the abstracts do not hold it.

    Parameters
    ----------
    topic : Topic
        Matches that it already has are kept.

    Returns
    -------
    Topic
        With the matches as its extract.

    Raises
    ------
    EvidenceError
        If a match that it already has names no sentence of its abstracts.
    """
    held = {sentence.id: _concepts(sentence.text, _terms_in(sentence)) for sentence in topic.sentences}
    holders = Counter(concept for concepts in held.values() for concept in concepts)

    def weight(concept: _Concept) -> float:
        rarity = math.log((len(held) + 1) / max(holders[concept], 1)) ** _RARITY_POWER
        return float(rarity * (_NUMBER_WEIGHT if isinstance(concept, float) else 1))

    def matched(passage: Passage) -> Passage:
        left = _concepts(passage.text, find_terms(passage.text))
        total, found = math.fsum(map(weight, left)), []
        names = [sentence.id for sentence in cited_sentences(topic, passage)]
        for least in _LEAST_SHARES:
            shared = {name: math.fsum(map(weight, left & held[name])) for name in names}
            best = max(shared, key=shared.__getitem__, default=None)
            if best is None or shared[best] <= least * total:
                break
            found.append(best)
            left -= held[best]
        return replace(passage, matches=tuple(found))

    passages = [
        own
        for passage in topic.passages
        for own in (map(matched, by_sentence([passage])) if passage.matches is None else [passage])
    ]
    return _with_matches(topic, passages)


def correct_match(topic: Topic, index: int, ids: Iterable[str]) -> Topic:
    """Set the user's own matches for one sentence of the summary.

    Parameters
    ----------
    topic : Topic
        As ``match_summary`` gave it.
    index : int
        The sentence's place in ``topic.passages``, from 0.
    ids : iterable of str
        The ids of the sentences that it rests on, which may be none.

    Returns
    -------
    Topic

    Raises
    ------
    EvidenceError
        If there is no matched sentence at that place, or an id is unknown.
    """
    passages = list(topic.passages)
    if not 0 <= index < len(passages) or passages[index].matches is None:
        raise EvidenceError(
            f"Topic {topic.id} has no matched summary sentence {index}. Run match_summary first."
        )
    passages[index] = replace(passages[index], matches=tuple(dict.fromkeys(ids)), checked=True)
    return _with_matches(topic, passages)


def matching_agreement(topics: Sequence[Topic]) -> Table:
    """Measure ``match_summary`` against the extracts that came with the topics.

    Parameters
    ----------
    topics : sequence of Topic

    Returns
    -------
    Table
        Precision, recall, F and Cohen's kappa, over all the topics' sentences.
    """
    from sklearn.metrics import cohen_kappa_score

    given = np.array([sentence.in_extract for topic in topics for sentence in topic.sentences])
    found = np.array([sentence.in_extract for topic in topics for sentence in match_summary(topic).sentences])
    score = overlap_score(int((given & found).sum()), int(found.sum()), int(given.sum()))
    row = {
        "sentences": len(given),
        "in the given extracts": given.sum(),
        "matched": found.sum(),
        "precision": score.precision,
        "recall": score.recall,
        "F": score.f,
        "kappa": cohen_kappa_score(given, found),
    }
    signature = f"{topics_signature(topics)}|version:{__version__}"
    return Table(
        pd.DataFrame([row]),
        "Automatic matching against the given extracts",
        (labels_note(topics),),
        signature,
    )


def cited_sentences(topic: Topic, passage: Passage) -> list[TopicSentence]:
    """The sentences that a passage can rest on: those of the abstracts that it cites, or already rests on."""
    cited = {*passage.pmids, *(s.study for s in topic.sentences if s.id in (passage.matches or ()))}
    return [s for s in topic.sentences if not passage.pmids or s.study in cited or s.record.pmid in cited]


def _with_matches(topic: Topic, passages: Sequence[Passage]) -> Topic:
    checked = sum(passage.checked for passage in passages)
    extent = "all" if checked == len(passages) else "partly" if checked else "not"
    made = f"extracts matched automatically, {extent} checked by the user"
    # What was said of the classes, such as "model-labelled", still holds.
    labelling = [topic.labelling.partition("extracts matched")[0].rstrip(", ")] if topic.has_classes else []
    ids = [name for passage in passages for name in passage.matches or ()]
    return replace(topic, passages=tuple(passages)).with_extract(
        ids, ", ".join(filter(None, [*labelling, made]))
    )


def _terms_in(sentence: TopicSentence) -> list[Term]:
    return [
        term for term in find_terms(sentence.record.abstract) if sentence.start <= term.start < sentence.end
    ]


def _concepts(text: str, terms: Iterable[Term]) -> set[_Concept]:
    words = content_stems(" ".join(map(american, _WORD.findall(text.lower()))))
    numbers = [abs(to_float(number[0])) for number in NUMBER.finditer(text)]
    numbers += [float(count_value(number)) for number in _SPELLED.findall(text.lower()) if number != "one"]
    return {*words, *numbers, *(f"term {term.concept}" for term in terms if term.kind != "other")}
