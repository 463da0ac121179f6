"""How much each sentence of a study deserves a place in the answer."""

from evidenceqa.answer.card import Quote
from evidenceqa.patterns import Patterns
from evidenceqa.question import Question
from evidenceqa.reading.sentence import Sentence

_PATTERNS = Patterns("quotes", ignore_case=True)
_ROLES = {"main result": 0.45, "conclusion": 0.35, "result": 0.2, "side effects": 0.1}
_CONTEXT = {"limits": 0.25, "conclusion": 0.15}
_PLAIN_LENGTH = 35


def priority(
    question: Question, quote: Quote, score: float, *, review: bool, named: bool, rival: bool
) -> float:
    """Above zero for a sentence that may be shown. ``score`` is the summariser's, from 0 to 1.

    ``named`` says that it names the treatment, and ``rival`` that it sets it against the asked comparator.
    """
    if quote.section == "context":
        if question.notice:
            return 0.1 + score + _ROLES.get(quote.role, 0) + 0.3 * quote.on_outcome
        worth = _CONTEXT.get(quote.role, 0.0)
        if quote.role == "conclusion" and (quote.leans or not (named or quote.on_outcome)):
            return 0.0
        if quote.role == "limits":
            worth += 0.2 + 0.35 * (quote.part == "conclusions")
        return worth and (worth if review else worth / 2) + 0.1 * score - 0.1 * quote.leans
    safety = question.kind == "is it safe"
    if safety and not (quote.on_outcome or quote.section == "side effects" or quote.harms):
        return 0.0 if quote.section == "benefits" or question.outcome else 0.1
    worth = 0.4 + 0.4 * score + _ROLES.get(quote.role, 0.1)
    # Of two results, show the one that is more surely marked.
    worth += 0.6 * (max((finding.probability for finding in quote.findings), default=0.3) - 0.8)
    worth += 0.5 * (review and quote.role == "conclusion")
    worth += 0.2 * named + 0.15 * bool(quote.comparator) + 0.4 * rival
    worth += (0.8 if question.outcome else 0.2) * quote.on_outcome
    worth += 0.15 * any(finding.primary for finding in quote.findings)
    if quote.section == "side effects":
        worth += (0.5 if safety else -0.35) + 0.15 * (quote.detail != "listed")
    worth -= 0.4 * (quote.section == "direction unclear" and not quote.verdicts) + 0.3 * (
        quote.detail == "within one arm"
    )
    worth -= 0.6 * quote.leans + 0.1 * bool(_PATTERNS.dangling.match(quote.text))
    worth -= 0.25 * quote.subgroup
    worth -= 0.01 * max(0, len(quote.text.split()) - _PLAIN_LENGTH)
    return max(worth, 0.05)


def weighs_evidence(quote: Quote) -> bool:
    """Whether it says that the evidence is lacking, or how good it is, and does not only call for more."""
    lacking = any(finding.verdict == "evidence lacking" for finding in quote.findings)
    return lacking or grades_evidence(quote)


def grades_evidence(sentence: Sentence) -> bool:
    return sentence.part != "methods" and bool(_PATTERNS.quality.search(sentence.text))


def leans(sentence: Sentence) -> bool:
    """Whether it cannot be understood without the sentence before it. Nothing comes before the first."""
    return sentence.start > 0 and bool(_PATTERNS.leaning.search(sentence.text))
