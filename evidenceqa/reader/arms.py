"""Gathering the mentions of treatments into arms."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evidenceqa import terms
from evidenceqa.locations import word_list
from evidenceqa.reader.network import KINDS, MOST_ARMS, Array
from evidenceqa.reader.tokens import Place, Tokens
from evidenceqa.text.folding import stem

STOPPING = frozenset(map(stem, word_list("stopping")))
_DENIED = re.compile(r"\b(?:non[- ]|no |without )(\w+)")


class Cluster(NamedTuple):
    """An arm's mentions, with the reader's doubts about them.

    ``tagged`` is the probability of its surest mention, ``held`` the weakest link that joined it, and
    ``nearest`` its strongest link to another arm. ``uneven`` says that its wordings differ in their drugs.
    """

    kind: str
    name: Place
    mentions: tuple[Place, ...]
    tagged: float
    held: float
    nearest: float
    uneven: bool


def cluster_mentions(
    tokens: Tokens, mentions: Sequence[Place], sure: Sequence[float], kinds: Array, same: Array, alike: Array
) -> list[Cluster]:
    """Average linkage from the mentions in the same words, which never joins different or denied things."""
    if not mentions:
        return []
    drugs = _drugs(tokens, mentions)
    groups = [list(group) for group in dict.fromkeys(tuple(np.flatnonzero(row).tolist()) for row in alike)]
    held = [1.0] * len(groups)
    barred = np.array([[_differ(drugs[a[0]], drugs[b[0]]) for b in groups] for a in groups])
    barred |= _denials([tokens.words(*mentions[group[0]]).lower() for group in groups])
    while True:
        shares = np.array([np.bincount(group, minlength=len(mentions)) / len(group) for group in groups])
        links = shares @ same @ shares.T
        np.fill_diagonal(links, 0)
        open_links = np.triu(np.where(barred, 0, links))
        kept, gone = divmod(int(open_links.argmax()), len(groups))
        if open_links[kept, gone] < 0.5:
            break
        groups[kept] += groups.pop(gone)
        held[kept] = min(held.pop(gone), held[kept], float(links[kept, gone]))
        barred[kept] = barred[:, kept] = barred[kept] | barred[gone]
        barred = np.delete(np.delete(barred, gone, 0), gone, 1)
    arms = [
        Cluster(
            kind=KINDS[kinds[group, : len(KINDS)].sum(0).argmax()],
            name=mentions[group[kinds[group, len(KINDS)].argmax()]],
            mentions=tuple(mentions[index] for index in sorted(group)),
            tagged=max(sure[index] for index in group),
            held=weakest,
            nearest=float(row.max()),
            uneven=len({drugs[index] for index in group} - {frozenset()}) > 1,
        )
        for group, weakest, row in zip(groups, held, links, strict=True)
    ]
    largest = sorted(arms, key=lambda arm: -len(arm.mentions))[:MOST_ARMS]
    return sorted(largest, key=lambda arm: arm.mentions[0])


def _drugs(tokens: Tokens, mentions: Sequence[Place]) -> list[frozenset[str]]:
    """The single drugs that each mention names. A class, or a word such as "placebo", tells no arms apart."""
    known = [
        term
        for term in terms.find_terms(tokens.text)
        if term.kind == "drug" and not terms.members(term.concept)
    ]
    spans = (tokens.span(*mention) for mention in mentions)
    return [frozenset(t.concept for t in known if start <= t.start and t.end <= end) for start, end in spans]


def _denials(wordings: Sequence[str]) -> Array:
    """For each two wordings, whether one stops or denies the other, as "non-statin therapy" does."""
    denied = [set(_DENIED.findall(wording)) for wording in wordings]
    named = [set(re.findall(r"\w+", _DENIED.sub("", wording))) for wording in wordings]
    denies = np.array([[not own.isdisjoint(words) for words in named] for own in denied])
    stopped = np.array([any(stem(word) in STOPPING for word in words) for words in named])
    # "Avoiding aspirin" is no wording of the arm "aspirin".
    bare = (
        np.array([[bool(words) and words < own for words in named] for own in named])
        & stopped[:, None]
        & ~stopped
    )
    return denies | denies.T | bare | bare.T


def _differ(drugs: frozenset[str], others: frozenset[str]) -> bool:
    """Whether each names a drug that the other does not. An arm may go by one of its drugs alone."""

    def beyond(some: frozenset[str], rest: frozenset[str]) -> bool:
        words = {word for name in rest for word in name.split()}
        return any(words.isdisjoint(name.split()) for name in some)

    return bool(drugs and others) and beyond(drugs, others) and beyond(others, drugs)
