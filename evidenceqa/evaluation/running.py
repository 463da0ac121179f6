"""``evaluate``: systems and topics in, a result out."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

from evidenceqa.datasets.inquiries import fetch_topics
from evidenceqa.errors import EvidenceError
from evidenceqa.evaluation.measures import TopicReferences, Unit, run_system
from evidenceqa.evaluation.result import Result
from evidenceqa.evaluation.rouge import SCORERS
from evidenceqa.evaluation.systems import System, SystemLike, make_system
from evidenceqa.evaluation.topic_files import read_topics
from evidenceqa.selection.budget import check_length
from evidenceqa.sources.sample import Sample, load_sample
from evidenceqa.topics import Topic

TopicsLike = str | os.PathLike[str] | Sample | Topic | Iterable[Topic]


def evaluate(
    systems: Mapping[str, SystemLike | System] | Iterable[SystemLike] | SystemLike,
    topics: TopicsLike,
    ratios: Iterable[float] | float = (0.1, 0.2, 0.3, 0.4),
    *,
    unit: Unit = "sentences",
    rouge: str = "fast",
) -> Result:
    """Summarise each topic with each system, and measure the summaries against the expert's.

    Parameters
    ----------
    systems : str, path, callable, or a list or a mapping of these
        Each is a built-in name, such as "ours" or "paper"; a file of another system's output; or a function
        of ``(question, sentences)`` that returns a score for each sentence, the chosen sentences, or free
        text. A function with a ``ratio`` parameter is called once for each ratio.
    topics : str, path, Topic or iterable of Topic
        Topics, a file of them, or "sample", "train" or "test". The last two download once.
    ratios : float or iterable of float, default (0.1, 0.2, 0.3, 0.4)
        The summaries' lengths, each above 0 and at most 1.
    unit : {"sentences", "words"}, default "sentences"
        What a ratio is a share of. By words, long sentences gain nothing.
    rouge : {"fast", "rouge-score"}, default "fast"
        "rouge-score" takes ROUGE from that package, which gives the same values more slowly.

    Returns
    -------
    Result

    Raises
    ------
    EvidenceError
        If an option or a system is unknown, a system gives something else, or the topics cannot be used.

    Examples
    --------
    >>> def longest(question, sentences):
    ...     return [len(sentence.text) for sentence in sentences]
    >>> result = evaluate({"mine": longest}, "sample", 0.2)
    >>> result.scores.loc[0, ["system", "topic"]].tolist()
    ['mine', 'tennis-elbow']
    """
    if unit not in ("sentences", "words"):
        raise EvidenceError(f'The unit must be "sentences" or "words", not {unit!r}.')
    if rouge not in SCORERS:
        raise EvidenceError(f'ROUGE comes from "fast" or "rouge-score", not from {rouge!r}.')
    cuts, chosen = _ratios(ratios), find_topics(topics)
    made = {name: make_system(name, system, chosen) for name, system in _named(systems).items()}
    references = [TopicReferences(topic, rouge) for topic in chosen]
    runs = {name: run_system(system, references, cuts, unit) for name, system in made.items()}
    return Result(runs, chosen, cuts, unit, rouge)


def find_topics(topics: TopicsLike) -> tuple[Topic, ...]:
    """The topics that a name, a file or a collection stands for, checked."""
    found: Any = load_sample() if isinstance(topics, str) and topics == "sample" else topics
    if isinstance(found, Sample):
        found = found.topics
    elif isinstance(found, str | os.PathLike):
        found = fetch_topics(found) if found in ("train", "test") else read_topics(found)  # type: ignore[arg-type]
    found = tuple(found) if isinstance(found, Iterable) else (found,)
    if not found or not all(isinstance(topic, Topic) for topic in found):
        raise EvidenceError('Give one topic or more, a file of topics, or "sample", "train" or "test".')
    name, count = Counter(topic.id for topic in found).most_common(1)[0]
    if count > 1:
        raise EvidenceError(f"{count} topics have the id {name!r}. Give each its own.")
    if empty := [topic.id for topic in found if not topic.sentences]:
        raise EvidenceError(f"Topic {empty[0]} has no abstract to summarise.")
    return tuple(found)


def _ratios(ratios: Any) -> tuple[float, ...]:
    cuts = [ratios] if isinstance(ratios, Real | str) or not isinstance(ratios, Iterable) else list(ratios)
    for ratio in cuts or [0]:
        check_length(ratio=0 if ratio is None else ratio)
    # Rounding lets 0.1 + 0.2 be looked up as 0.3.
    return tuple(sorted({round(float(ratio), 9) for ratio in cuts}))


def _named(systems: Any) -> dict[str, Any]:
    if not isinstance(systems, Mapping):
        listed = [systems] if isinstance(systems, str) or not isinstance(systems, Iterable) else list(systems)
        systems = {getattr(system, "__name__", str(system)): system for system in listed}
        if len(systems) < len(listed):
            raise EvidenceError('Two systems have one name. Name them, as in {"mine": my_scorer}.')
    if not systems:
        raise EvidenceError('Give one system or more, as in {"mine": my_scorer, "paper": "paper"}.')
    return {str(name): system for name, system in systems.items()}
