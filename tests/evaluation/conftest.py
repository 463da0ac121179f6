import pytest

from evidenceqa import Record
from evidenceqa.topics import Passage, Topic, TopicSentence, list_sentences

ABSTRACTS = {
    "1": "We randomised 80 adults to tea or water. Tea eased headache in 60% of them. Tea caused insomnia. "
    "Tea may help headache.",
    "2": "Headache is common. We followed 500 nurses for 9 years. Coffee did not change headache. "
    "Coffee raised blood pressure.",
}
CLASSES = ["none", "positive", "negative", "positive", "none", "none", "neutral", "negative"]


@pytest.fixture
def make_topic():
    """A topic of eight sentences: two are harms (2 and 7), and one is hedged (3)."""

    def make(name="tea", extract=(1, 2)):
        records = tuple(Record(abstract=text, pmid=pmid) for pmid, text in ABSTRACTS.items())
        sentences = tuple(
            TopicSentence(
                id=own.id,
                record=own.record,
                start=own.start,
                end=own.end,
                in_extract=place in extract,
                polarity=CLASSES[place],
                hedged=place == 3,
            )
            for place, own in enumerate(list_sentences(records))
        )
        return Topic(
            id=name,
            question="Does tea help headache?",
            records=records,
            sentences=sentences,
            passages=(Passage("Headache eased in 60% of tea drinkers. Insomnia was a problem.", ("1",)),),
            labelling="model-labelled",
        )

    return make


@pytest.fixture
def topic(make_topic):
    return make_topic()
