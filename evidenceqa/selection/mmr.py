"""Maximal marginal relevance over tf-idf cosine (Carbonell and Goldstein; Niu, Zhu and Hirst, 4.1)."""

from collections.abc import Sequence

import numpy as np

from evidenceqa.errors import EvidenceError
from evidenceqa.selection.vectors import Vectors, content_stems

# Each pick is compared with every sentence, so a cap on the picks keeps the time linear.
_MOST_PICKS = 500


def marginal_relevance(question: str, texts: Sequence[str], balance: float = 0.9) -> np.ndarray:
    """Each sentence's score at its turn: λ × relevance − (1 − λ) × likeness to the nearest earlier pick.

    ``balance`` is λ. Past the best 500, sentences are compared with those 500 alone.
    """
    if not 0 <= balance <= 1:
        raise EvidenceError(f"MMR's lambda must be from 0 to 1, not {balance!r}.")
    stems = [content_stems(text) for text in texts]
    vectors = Vectors(stems)
    relevance = balance * vectors.cosines(content_stems(question))
    scores = relevance.copy()
    waiting = np.ones(len(texts), bool)
    for _ in range(min(len(texts), _MOST_PICKS)):
        pick = int(np.where(waiting, scores, -np.inf).argmax())
        waiting[pick] = False
        np.minimum(
            scores, relevance - (1 - balance) * vectors.cosines(stems[pick]), out=scores, where=waiting
        )
    return scores
