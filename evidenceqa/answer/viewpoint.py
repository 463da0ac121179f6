"""A check that a sentence's polarity is for the arm that its grammar makes the subject.

The outcome model never takes the side of an arm that sounds like a control. "More were anaemic on cow's milk
than on formula" may so be read as good news, of formula, while the grammar makes milk the subject.
"""

from collections.abc import Sequence

from evidenceqa.reading.analysis import analyze
from evidenceqa.reading.comparison import Mention
from evidenceqa.reading.sentence import POLARITIES, Sentence
from evidenceqa.reading.study import Arm


def holds_for(sentence: Sentence, mentions: Sequence[Mention], viewpoint: Sequence[Arm]) -> bool:
    """Whether the polarity stays when the viewpoint is called a drug, and every other arm placebo."""
    text = sentence.text
    for mention in reversed(mentions):
        name = "the study drug" if mention.arm in viewpoint else "placebo"
        text = f"{text[: mention.start].removesuffix('the ')}{name}{text[mention.end :]}"
    reread = max(analyze(text[0].upper() + text[1:]), key=lambda piece: len(piece.text))
    directions = reread.probabilities[:3]
    return POLARITIES[directions.index(max(directions))] == sentence.polarity
