"""BioCreative V CDR (Li et al., 2016): abstracts in which annotators marked diseases and chemicals."""

import gzip
from typing import Literal, NamedTuple

from evidenceqa.datasets.mirror import fetch_file


class MarkedText(NamedTuple):
    """A title and abstract, with the (start, end, "Disease" or "Chemical") of each mention."""

    text: str
    mentions: frozenset[tuple[int, int, str]]


def fetch_marked_texts(part: Literal["Training", "Development", "Test"]) -> list[MarkedText]:
    content = gzip.decompress(fetch_file(f"CDR_{part}Set.PubTator.txt.gz").read_bytes()).decode()
    texts = []
    for block in content.strip().split("\n\n"):
        title, abstract, *lines = block.splitlines()
        # The other lines hold relations between mentions.
        rows = [row for line in lines if (row := line.split("\t"))[1].isdigit()]
        text = f"{title.split('|', 2)[2]} {abstract.split('|', 2)[2]}"
        texts.append(MarkedText(text, frozenset((int(row[1]), int(row[2]), row[4]) for row in rows)))
    return texts
