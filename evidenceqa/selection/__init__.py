"""Choosing the sentences that answer a question."""

from evidenceqa.selection.budget import check_length, choose_by_ratio, choose_by_words
from evidenceqa.selection.scoring import score_sentences

__all__ = ["check_length", "choose_by_ratio", "choose_by_words", "score_sentences"]
