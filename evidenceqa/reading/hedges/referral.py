"""The default: the linear detector, which refers the few sentences that it is unsure of to the reader."""

from collections.abc import Sequence
from functools import cache, lru_cache

from evidenceqa.reading.hedges.candidates import Candidate
from evidenceqa.reading.hedges.detector import LONGEST_SENTENCE, Detector, load_detector

# In log-odds. On the reader's validation abstracts, a wider band costs time and gains nothing.
_UNSURE = 2.0


class ReferringDetector(Detector):
    """The reader sees a sentence alone, so a sentence gets one verdict, in an abstract or out of it."""

    def _cues(self, sentence: str, words: Sequence[str]) -> list[Candidate]:
        margins = dict(self.margins(words))
        best = max(margins.values(), default=-_UNSURE)
        unsure = abs(best) < _UNSURE and len(words) <= LONGEST_SENTENCE
        if best + (_reader_log_odds(" ".join(sentence.split())) if unsure else 0) <= 0:
            return []
        return [candidate for candidate, margin in margins.items() if margin > 0 or margin == best]


def referring(detector: Detector) -> ReferringDetector:
    """Give a linear detector the reader's second opinion.

    Parameters
    ----------
    detector : Detector
        The weights that judge each sentence first, and choose its cues and their scopes.

    Returns
    -------
    ReferringDetector
        Where its likeliest cue is in doubt, it adds the reader's log-odds that the sentence is hedged.
    """
    return ReferringDetector(**vars(detector))


@cache
def default_detector() -> ReferringDetector:
    """The detector behind ``is_hedged``, ``analyze`` and the underlined cues.

    Returns
    -------
    ReferringDetector
        The shipped weights. The reader is loaded only when a sentence is first referred to it.
    """
    return referring(load_detector())


@lru_cache(maxsize=8192)
def _reader_log_odds(sentence: str) -> float:
    from evidenceqa.reader.decoding import encode
    from evidenceqa.reader.network import HEDGED, link_inputs, shipped_network
    from evidenceqa.reader.tokens import Tokens

    network = shipped_network()
    tokens = Tokens(network.tokenizer, f"\n{sentence}", [(0, 0), (1, 1 + len(sentence))])
    # The graph needs a mention, which has no bearing on a sentence's classes.
    classes, *_ = network.run("link", states=encode(network, tokens)[0], **link_inputs(tokens, [(1, 2)]))
    return float(classes[1, HEDGED])
