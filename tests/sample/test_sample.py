import re
import tomllib

import pytest

import evidenceqa as eq
from evidenceqa.datasets.abstracts import held_out_pmids
from evidenceqa.datasets.inquiries import fetch_topics
from evidenceqa.locations import DATA

UNITS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
SPELLED = {word: value for value, word in enumerate(UNITS.split())}
SPELLED |= {word: 10 * value for value, word in enumerate(TENS.split(), 2)}
_WORD = "|".join([*SPELLED, "hundred"])


def figures(text):
    """The values printed in digits, without their signs."""
    text = re.sub(r"(?<=\d)[, ](?=\d{3}\b(?!\.\d))", "", text)
    return {float(number) for number in re.findall(r"\d+\.\d+|(?<!\d)\.\d+|\d+", text)}


def spelled(text):
    """The values spelled out, as in "One-hundred-and-seventy-six"."""
    values = set()
    for run in re.findall(rf"\b(?:{_WORD})\b(?:[- ](?:and[- ])?(?:{_WORD})\b)*", text.lower()):
        value = 0
        for word in re.findall(rf"\b(?:{_WORD})\b", run):
            value = value * 100 if word == "hundred" else value + SPELLED[word]
        values.add(value)
    return values


def runs(text, length=8):
    words = re.findall(r"\w+", text.lower())
    return {tuple(words[place : place + length]) for place in range(len(words) - length + 1)}


@pytest.fixture(scope="module")
def pairs(mirror):
    sources = {record.pmid: record for topic in fetch_topics("train") for record in topic.records}
    return [(digest, sources[digest.pmid]) for digest in eq.load_sample()]


def test_the_checks_read_numbers_as_abstracts_print_them():
    assert figures("52 251 people, 1,524 children, P =.05 (0.60-0.87)") == {52251, 1524, 0.05, 0.6, 0.87}
    assert spelled("One-hundred-and-seventy-six patients in twelve trials") == {176, 12}


def test_every_number_in_a_digest_stands_in_its_source(pairs):
    strays = {}
    for digest, source in pairs:
        text = f"{digest.title} {digest.abstract}"
        # "One", "two" and "three" also count things in passing: "two ways", "one centre".
        numbers = figures(text) | {value for value in spelled(text) if value > 3}
        if stray := numbers - figures(source.abstract) - spelled(source.abstract):
            strays[digest.pmid] = stray
    assert strays == {}


def test_no_digest_shares_eight_words_with_its_source(pairs):
    for digest, source in pairs:
        assert not runs(f"{digest.title} {digest.abstract}") & runs(f"{source.title} {source.abstract}")
        assert digest.title.lower() != source.title.lower()


def test_years_are_those_of_the_citations(pairs):
    assert [digest.year for digest, _ in pairs] == [source.year for _, source in pairs]


def test_every_record_is_marked_as_a_paraphrase_and_none_is_held_out():
    sample = eq.load_sample()
    assert len({record.pmid for record in sample}) == len(sample) == 40
    assert all(record.paraphrase and record.title and record.year for record in sample)
    assert not {record.pmid for record in sample} & held_out_pmids()


def test_each_labelled_line_is_one_sentence():
    for file, topic in zip(sorted((DATA / "sample").glob("*.toml")), eq.load_sample().topics, strict=True):
        digests = "".join(study["digest"] for study in tomllib.loads(file.read_text("utf-8"))["studies"])
        lines = re.findall(r"^\S+ +(?:[A-Z]+: )?(.*)$", digests, re.MULTILINE)
        assert [sentence.text for sentence in topic.sentences] == lines


def test_each_question_has_a_reference_summary_whose_numbers_come_from_the_digests_it_cites():
    sample = eq.load_sample()
    assert [topic.question for topic in sample.topics] == list(sample.questions)
    assert len(sample.questions) == 6
    for topic in sample.topics:
        assert 0.1 < len(topic.extract) / len(topic.sentences) < 0.3
        for passage in topic.passages:
            cited = " ".join(record.abstract for record in topic.records if record.pmid in passage.pmids)
            assert figures(passage.text) <= figures(cited), passage


def test_the_sample_holds_every_kind_of_finding():
    sentences = [sentence for topic in eq.load_sample().topics for sentence in topic.sentences]
    assert {sentence.polarity for sentence in sentences} == {"positive", "negative", "neutral", "none"}
    assert any(sentence.hedged for sentence in sentences)
    assert any(sentence.adverse and sentence.polarity == "negative" for sentence in sentences)


@pytest.mark.parametrize("topic", eq.load_sample().topics, ids=lambda topic: topic.question)
def test_no_label_in_a_sample_answer_contradicts_its_quote(topic):
    """A digest's own label is for its sentence's subject, so it can judge results against controls."""
    allowed = {
        "better": {"positive"},
        "worse": {"negative"},
        "no clear difference": {"neutral"},
    }
    labelled = {sentence.text: sentence.polarity for sentence in topic.sentences}
    answer = eq.ask(topic.question, eq.load_sample(), ratio=1)
    wrong, checked = [], 0
    for quote in answer.sentences:
        controls = {"", *(arm.name for arm in eq.read_study(quote.record).arms if arm.control)}
        judged = [f for f in quote.findings if f.comparator in controls and not f.subgroup]
        verdicts = {f.verdict for f in judged if f.verdict in allowed}
        if verdicts and quote.text in labelled:
            checked += 1
            if not any(labelled[quote.text] in allowed[verdict] for verdict in verdicts):
                wrong.append((quote.label, labelled[quote.text], quote.text))
    assert checked >= 5
    assert wrong == []


def test_a_review_s_early_benefit_is_shown_with_its_later_null_result():
    sample = eq.load_sample()
    review = eq.ask("Do corticosteroid injections help tennis elbow?", sample).cards[0]
    assert {"benefits", "no clear difference"} <= {quote.section for quote in review.quotes}
