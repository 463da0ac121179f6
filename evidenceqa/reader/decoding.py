"""Running the network over one text, from its tokens to spans and probabilities."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from evidenceqa.locations import word_list
from evidenceqa.reader import network as net
from evidenceqa.reader.arms import Cluster, cluster_mentions
from evidenceqa.reader.network import Array, Network, softmax
from evidenceqa.reader.tokens import Place, Tokens

_TITLE_TOKENS, _OVERLAP = 96, 256
# These bound the memory, which grows as the square of the mentions, and with outcomes times mentions.
_MOST_MENTIONS, _OUTCOMES_AT_ONCE = 128, 48
_SMALL_WORDS = frozenset(word_list("function-words"))


class Judged(NamedTuple):
    """One outcome's probabilities, for each pair of arms or each arm. Arm 0 is the unnamed comparator.

    ``figures`` points, for each arm, at its own figure and at its contrast's estimate, among ``numbers``.
    """

    span: Place
    tagged: float
    between: Array
    levels: Array
    within: Array
    flags: Array
    figures: Array
    numbers: Array


@dataclass(frozen=True)
class Decoded:
    """What the network says of one text, before any check. Spans count tokens.

    ``tags``, ``whole`` and ``classes`` are logits, for each token, the text and each sentence.
    """

    tokens: Tokens
    tags: Array
    whole: Array
    classes: Array
    arms: list[Cluster]
    outcomes: list[Judged]

    @property
    def population(self) -> Place | None:
        shares = softmax(self.tags[:, net.POPULATION])
        spans = tagged_spans(self.tokens, shares, 0.25)
        best = max(spans, key=lambda span: _inside(shares, span), default=None)
        # One that ends within a compound, as "post" does in "post-infarction", was cut short.
        return None if best and self.tokens.text.startswith("-", self.tokens.span(*best)[1]) else best

    def count(self, column: int) -> tuple[int, float]:
        """The token at which the size or the number of studies starts, or 0; and its probability."""
        shares = softmax(self.tags[:, column])
        return int(shares.argmax()), float(shares.max())


Encoded = tuple[Array, Array, Array]
Judge = Callable[[Sequence[Place]], list[Judged]]


def decode(network: Network, tokens: Tokens) -> Decoded:
    return decode_with_judge(network, tokens, encode(network, tokens))[0]


def decode_with_judge(
    network: Network,
    tokens: Tokens,
    encoded: Encoded,
    *,
    findings: bool = True,
    given: Sequence[Sequence[Place]] = (),
) -> tuple[Decoded, Judge]:
    """Also a function that judges any other spans as outcomes. It keeps the encoder's large states.

    ``given`` holds the mentions of each arm, to be used in place of those that the network finds.
    """
    states, tags, whole = encoded
    named, measured = softmax(tags[:, net.MENTION]), softmax(tags[:, net.OUTCOME])
    mentions = _fewer(tokens, tagged_spans(tokens, named, 0.5)) if findings else []
    mentions = sorted({mention for arm in given for mention in arm}) or mentions
    inputs = net.link_inputs(tokens, mentions or [(0, 1)])
    classes, vectors, kinds, same = network.run("link", states=states, **inputs)
    sure = [_inside(named, mention) for mention in mentions]
    arms = [Cluster("active", arm[0], tuple(arm), 1, 1, 0, False) for arm in given] or cluster_mentions(
        tokens, mentions, sure, kinds, net.logistic(same), inputs["alike"][..., 0] > 0
    )
    members = [[mentions.index(mention) for mention in arm.mentions] for arm in arms]

    def judge(spans: Sequence[Place]) -> list[Judged]:
        outcomes = []
        for first in range(0, len(spans) if arms else 0, _OUTCOMES_AT_ONCE):
            some = spans[first : first + _OUTCOMES_AT_ONCE]
            inputs = net.judge_inputs(tokens, some, mentions, members)
            between, levels, within, flags, figures = network.run(
                "judge", states=states, vectors=vectors, **inputs
            )
            shares = softmax(between), softmax(levels), softmax(within), net.logistic(flags), softmax(figures)
            for span, *own in zip(some, *shares, inputs["numbers"], strict=True):
                outcomes.append(Judged(span, _inside(measured, span), *own))
        return outcomes

    return Decoded(tokens, tags, whole, classes, arms, judge(tagged_spans(tokens, measured, 0.25))), judge


def encode(network: Network, tokens: Tokens) -> Encoded:
    """Each token's state and tags, and the text's own logits.

    A long text is encoded in overlapping parts that all keep the title. The states are then joined, so that
    an arm defined in the first part is known in the last.
    """
    if len(tokens) <= net.MOST_TOKENS:
        states, tags, whole = network.run("encode", ids=tokens.ids, features=tokens.features)
        return states, tags, whole
    title = int(np.clip(tokens.sentences[0, 1], 1, _TITLE_TOKENS))
    parts = []
    for seen, kept in _parts(len(tokens), title):
        states, tags, whole = network.run("encode", ids=tokens.ids[seen], features=tokens.features[seen])
        parts.append((states[kept], tags[kept], whole))
    all_states, all_tags, wholes = zip(*parts, strict=True)
    # A study says what it is at its start.
    return np.concatenate(all_states), np.concatenate(all_tags), wholes[0]


def _parts(length: int, title: int) -> Iterator[tuple[Array, Array]]:
    """The tokens of each part, and which of them lie nearer to its middle than to any other part's."""
    room, closing = net.MOST_TOKENS - title - 1, length - 1
    count = 1 + -(-(closing - title - room) // (room - _OVERLAP))
    starts = np.linspace(title, closing - room, count).round().astype(int)
    edges = [0, *(starts[1:] + starts[:-1] + room) // 2, length]
    for start, first, last in zip(starts, edges, edges[1:], strict=False):
        seen = np.r_[:title, start : start + room, closing]
        yield seen, (first <= seen) & (seen < last)


def tagged_spans(tokens: Tokens, shares: Array, least: float) -> list[Place]:
    """Spans of whole words, from each token's probabilities of being outside one, first in it, or later."""
    text, starts, sentence = tokens.text, tokens.starts, tokens.sentence.tolist()
    inside, begins = (shares[:, 0] < 1 - least).tolist(), (shares[:, 1] > shares[:, 2]).tolist()
    found: list[Place] = []
    for at in range(1, len(starts)):
        joins = bool(found) and found[-1][1] == at and sentence[at] == sentence[at - 1]
        if not (joins or inside[at]):
            continue
        glued = starts[at] == tokens.ends[at - 1] and text[starts[at] - 1 : starts[at] + 1].isalnum()
        # No name ends in "of", so the word after it begins no other.
        if joins and (glued or (inside[at] and (not begins[at] or _is_small(tokens, at - 1)))):
            found[-1] = found[-1][0], at + 1
        elif inside[at] and not glued and sentence[at] >= 0:
            found.append((at, at + 1))
    whole = (
        _trimmed(tokens, span)
        for span in found
        if shares[span[0], 1] > least / 2 or _inside(shares, span) > 0.85
    )
    return [span for span in whole if any(map(str.isalnum, tokens.words(*span)))]


def _is_small(tokens: Tokens, at: int) -> bool:
    word, before = tokens.words(at, at + 1), tokens.text[tokens.starts[at] - 1]
    return len(word) > 1 and word in _SMALL_WORDS and before.isspace()


def _trimmed(tokens: Tokens, span: Place) -> Place:
    first, last = span
    while last - first > 1 and (_is_small(tokens, last - 1) or tokens.words(last - 1, last) in ",;:(["):
        last -= 1
    return first, last


def _inside(shares: Array, span: Place) -> float:
    return float(1 - shares[span[0] : span[1], 0].mean())


def _fewer(tokens: Tokens, mentions: list[Place]) -> list[Place]:
    """At most so many mentions. The later uses of the commonest wording are the first to go."""
    uses: Counter[str] = Counter()
    turns = []
    for mention in mentions:
        uses[wording := tokens.words(*mention).lower()] += 1
        turns.append((uses[wording], mention))
    return sorted(mention for _, mention in sorted(turns)[:_MOST_MENTIONS])
