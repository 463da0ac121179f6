"""How well automatic matching agrees with the extracts that came with the topics."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from evidenceqa import __version__
from evidenceqa.evaluation.matching import match_summary
from evidenceqa.evaluation.result import labels_note, topics_signature
from evidenceqa.evaluation.rouge import overlap_score
from evidenceqa.evaluation.tables import Table
from evidenceqa.topics import Topic


def matching_agreement(topics: Sequence[Topic]) -> Table:
    """Measure ``match_summary`` against the extracts that came with the topics.

    Parameters
    ----------
    topics : sequence of Topic

    Returns
    -------
    Table
        Precision, recall, F and Cohen's kappa, over all the topics' sentences.
    """
    from sklearn.metrics import cohen_kappa_score

    given = np.array([sentence.in_extract for topic in topics for sentence in topic.sentences])
    found = np.array([sentence.in_extract for topic in topics for sentence in match_summary(topic).sentences])
    score = overlap_score(int((given & found).sum()), int(found.sum()), int(given.sum()))
    row = {
        "sentences": len(given),
        "in the given extracts": given.sum(),
        "matched": found.sum(),
        "precision": score.precision,
        "recall": score.recall,
        "F": score.f,
        "kappa": cohen_kappa_score(given, found),
    }
    signature = f"{topics_signature(topics)}|version:{__version__}"
    return Table(
        pd.DataFrame([row]),
        "Automatic matching against the given extracts",
        (labels_note(topics),),
        signature,
    )
