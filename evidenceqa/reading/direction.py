"""``find``: whether one record found an outcome higher or lower with a treatment than with a comparator."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import permutations, product
from typing import Literal

import numpy as np

from evidenceqa import terms
from evidenceqa.errors import EvidenceError
from evidenceqa.locations import word_list
from evidenceqa.reader import network as net
from evidenceqa.reader.decoding import Decoded, Judge, Judged, decode_with_judge, encode
from evidenceqa.reading.analysis import LONGEST, read_study, reading_of, tokens_of
from evidenceqa.reading.passages import VAGUE, find_passages, find_runs, stems
from evidenceqa.reading.sentence import Sentence
from evidenceqa.reading.study import Arm, Study
from evidenceqa.reading.treatments import fit_arms, match_arms
from evidenceqa.records import Record
from evidenceqa.terms.words import WORD
from evidenceqa.text.language import is_english

Direction = Literal["higher", "lower", "no clear difference", "not reported"]

_DIRECTIONS: tuple[Direction, ...] = ("higher", "lower", "no clear difference")
_CONTROL_WORDS = frozenset(" ".join(word_list("control-words")).split())
_ANY_OTHER_ARM = stems("control"), stems("comparator")
_LONGEST_QUERY, _MOST_MENTIONS = 2_000, 32
_NAMED = 0.5  # the share of a name that the record must hold
# A fit runs from 0 to 1. An arm gains a little where it was matched, or is a control as the name is.
_FITS, _MATCHED, _CONTROL, _TIE = 0.15, 0.1, 0.05, 0.01


@dataclass(frozen=True, slots=True)
class Found:
    """An outcome's direction with a treatment, set against a comparator. Higher is not always better.

    Attributes
    ----------
    direction : {"higher", "lower", "no clear difference", "not reported"}
    sentence : Sentence or None
        The sentence that supports it. It is None for "not reported".
    probability : float or None
        The model's own chance that the direction is right.
    """

    direction: Direction
    sentence: Sentence | None = None
    probability: float | None = None


def find(record: Record | str, *, outcome: str, treatment: str, comparator: str = "control") -> Found:
    """Tell whether a record found an outcome higher or lower with a treatment than with a comparator.

    Parameters
    ----------
    record : Record or str
        One record, or an abstract's text.
    outcome : str
        The quantity ("pain"), not its change ("reduction in pain").
    treatment : str
        One arm's name, or a short description of it.
    comparator : str, default "control"
        The other arm's.

    Returns
    -------
    Found
        The direction, and the sentence that supports it.

    Raises
    ------
    EvidenceError
        If ``record`` is neither a record nor text, a name is empty or over 2,000 characters, or the treatment
        and the comparator are the same.

    Examples
    --------
    >>> text = "We gave 90 men aspirin or placebo. Fewer died with aspirin than with placebo (P = 0.01)."
    >>> find(text, outcome="mortality", treatment="aspirin", comparator="placebo").direction
    'lower'
    """
    if not isinstance(record, Record | str):
        raise EvidenceError(f"find takes one Record or one abstract, not {type(record).__name__}.")
    for name, words in (("outcome", outcome), ("treatment", treatment), ("comparator", comparator)):
        if not isinstance(words, str) or not any(map(str.isalnum, words)) or len(words) > _LONGEST_QUERY:
            raise EvidenceError(f"The {name} must be a name or a short description, not {words!r:.60}.")
    if treatment.strip().lower() == comparator.strip().lower():
        raise EvidenceError(
            f"The treatment and the comparator are both {treatment!r}. Name two different arms."
        )
    study = read_study(record)
    if pairs := _pairs(treatment, comparator, study):
        decoded, judge, numbers = _decoded(study.record.title, study.record.abstract)
        number: dict[Arm | None, int] = dict(zip((None, *study.arms), (0, *numbers), strict=True))
        sides = [(number[arm], number[other]) for arm, other in pairs]
    elif len(study.arms) < 2 and (named := _with_named_arms(treatment, comparator, study)):
        (decoded, judge), sides = named, [(1, 2)]
    else:
        return Found("not reported")
    sentences, scores, shares = [], [], []
    for passage, (arm, other) in product(find_passages(outcome, decoded, judge, study.glossary), sides):
        compared, clarity, directions = _directions(passage.judged, arm, other)
        # A change within a study's only arm is no comparison, and the asked names may not have been compared.
        if (pairs and arm and other) or compared > 0.5:
            sentences.append(study.sentences[passage.sentence])
            scores.append(passage.score + 2 * (compared + clarity))
            shares.append(directions)
    if not sentences:
        return Found("not reported")
    support = net.softmax(np.array(scores))[:, None] * shares
    best = int(support.sum(0).argmax())
    return Found(
        _DIRECTIONS[best], sentences[support[:, best].argmax()], round(float(support[:, best].sum()), 3)
    )


@lru_cache(maxsize=4)
def _decoded(title: str, abstract: str) -> tuple[Decoded, Judge, list[int]]:
    """The reader's probabilities, which a study does not keep, and the number in them of each of its arms."""
    network, tokens = net.shipped_network(), tokens_of(title, abstract)
    decoded, judge = decode_with_judge(network, tokens, encode(network, tokens))
    numbers = {tokens.span(*arm.name): number for number, arm in enumerate(decoded.arms, 1)}
    return decoded, judge, [numbers[arm.name] for arm in reading_of(title, abstract).arms]


def _with_named_arms(treatment: str, comparator: str, study: Study) -> tuple[Decoded, Judge] | None:
    """The text read with the words that tell the two names apart as its arms, if it holds both names.

    The reader was taught to find treatments in people, but can judge other groups when shown them.
    """
    abstract = study.record.abstract
    if not (study.sentences and len(abstract) <= LONGEST and is_english(abstract)):
        return None
    tokens = tokens_of(study.record.title, abstract)
    own, other = (stems(name, study.glossary) - VAGUE for name in (treatment, comparator))
    text, apart = stems(tokens.text, study.glossary), (own - other, other - own)
    if any(len(words & text) < _NAMED * len(words) for words in apart):
        return None
    first, second = (find_runs(words, tokens, study.glossary)[:_MOST_MENTIONS] for words in apart)
    given = [[run for run in first if run not in second], [run for run in second if run not in first]]
    network = net.shipped_network()
    return decode_with_judge(network, tokens, encode(network, tokens), given=given) if all(given) else None


def _directions(judged: Judged, arm: int, other: int) -> tuple[float, float, net.Array]:
    """The chance that two arms are compared; if so, that it is by more than figures; and each direction's."""
    verdicts = dict(zip(net.BETWEEN, judged.between[arm, other].astype(float), strict=True))
    none, same, untested = (verdicts.pop(name) for name in ("none", "no clear difference", "figures only"))
    levels = judged.levels[arm, other, 1:].astype(float)
    shares = np.r_[(sum(verdicts.values()) + untested / 2) * levels / levels.sum(), same + untested / 2]
    return 1 - none, 1 - untested / shares.sum(), shares / shares.sum()


def _pairs(treatment: str, comparator: str, study: Study) -> Sequence[tuple[Arm | None, Arm | None]]:
    """The arms to compare, with None for a comparator that the record never names.

    Where the names do not each pick arms of their own, they are given the pair that fits them best.
    """
    own, others = (match_arms(name, study).arms for name in (treatment, comparator))
    if own and others and set(own).isdisjoint(others):
        return list(product(own, others))
    if len(study.arms) == 1:
        if own and _is_any_other(comparator):
            return [(own[0], None)]
        return [(None, others[0])] if others and _is_any_other(treatment) else []
    first, second = _possible(treatment, own, study), _possible(comparator, others, study)
    fits = {
        (arm, other): first[arm] + second[other]
        for arm, other in permutations(study.arms, 2)
        if arm in first and other in second and max(first[arm], second[other]) >= _FITS
    }
    best = max(fits.values(), default=0)
    pairs = [pair for pair, fit in fits.items() if fit > best - _TIE]
    return [] if any(pair[::-1] in pairs for pair in pairs) else pairs


def _possible(name: str, matched: tuple[Arm, ...], study: Study) -> dict[Arm, float]:
    """The arms that a name may stand for, each with its fit."""
    text = f"{study.record.title}\n{study.record.abstract}"
    drugs, known = _drugs(name), _drugs(text)
    if not matched and drugs and not any(terms.covers(drug, each) for drug in drugs for each in known):
        return {}
    control = not _CONTROL_WORDS.isdisjoint(WORD.findall(name.lower()))
    own = stems(name, study.glossary) - VAGUE - stems(" ".join(sorted(_CONTROL_WORDS)))
    named = (own or control) and len(own & stems(text, study.glossary)) >= _NAMED * len(own)

    def remains(arm: Arm) -> bool:
        """Whether the name may be the arm in other words. A drug that all were given is no active arm."""
        if control and arm.control:
            return True
        if matched or len(study.arms) > 2:
            return False
        return arm.kind == "usual care" if drugs else arm.control or len(own) > 2 or _is_any_other(name)

    return {
        arm: fit + _MATCHED * (arm in matched) + _CONTROL * (control and arm.control)
        for arm, fit in fit_arms(name, study).items()
        if arm in matched or (named and (fit >= _FITS or remains(arm)))
    }


def _is_any_other(name: str) -> bool:
    return stems(name) - VAGUE in _ANY_OTHER_ARM


def _drugs(text: str) -> set[str]:
    return {term.concept for term in terms.find_terms(text) if term.kind == "drug"}
