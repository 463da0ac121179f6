"""A second opinion on a benefit: whether the words say that a well-known outcome went the wrong way."""

import re
from functools import cache

from evidenceqa.locations import DATA
from evidenceqa.patterns import Patterns
from evidenceqa.reading.outcomes.verdict import Verdict

_PATTERNS = Patterns("outcomes", ignore_case=True)


def checked(verdict: Verdict, sentence: str) -> Verdict:
    """A confident benefit that words a harm loses its confidence, and a doubtful one becomes a harm."""
    if verdict.polarity != "positive" or not words_a_harm(sentence):
        return verdict
    if verdict.confident:
        return verdict._replace(confident=False)
    positive, negative, *rest = verdict.probabilities
    return verdict._replace(polarity="negative", probabilities=(negative, positive, *rest))


def words_a_harm(sentence: str) -> bool:
    """Whether it says, with no negation, that a good outcome fell or a bad one rose.

    >>> words_a_harm("It significantly lowered MMSE scores."), words_a_harm("It lowered blood pressure.")
    (True, False)
    """
    for verbs, kind in ((_PATTERNS.fell, "good"), (_PATTERNS.rose, "bad")):
        for verb in verbs.finditer(sentence):
            outcome = _outcomes(kind).match(sentence, verb.end())
            if outcome and _PATTERNS.outcome_end.match(sentence, outcome.end()):
                return not _PATTERNS.denied.search(sentence, max(0, verb.start() - 60), verb.start())
    return False


@cache
def _outcomes(kind: str) -> re.Pattern[str]:
    lines = (DATA / "counterfactuals" / "outcomes.txt").read_text(encoding="utf-8").splitlines()
    names = next(line for line in lines if line.startswith(f"{kind}: ")).partition(": ")[2].split("; ")
    names = sorted((name.removeprefix("the ").removesuffix("s") for name in names), key=len, reverse=True)
    return re.compile("|".join(map(re.escape, names)), re.IGNORECASE)
