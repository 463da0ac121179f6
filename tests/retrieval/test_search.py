import pytest
from hypothesis import given
from hypothesis import strategies as st

from evidenceqa import EvidenceError, Record
from evidenceqa.question import read_question
from evidenceqa.sources.retrieval import search
from evidenceqa.sources.retrieval.index import MemoryIndex, stems

OTHERS = [
    Record(title="Rest and ice for sprains", abstract="The treatment was effective in ten patients."),
    Record(title="Honey for a cough", abstract="Children slept better with the aid of a spoonful."),
]


@pytest.mark.parametrize(
    ("question", "title"),
    [
        ("heart attack", "After myocardial infarction"),
        ("Is Eliquis safe?", "Apixaban in the very old"),
        ("paracetamol", "Acetaminophen at night"),
        ("Do SSRIs work?", "Sertraline at night"),
        ("antibiotics", "Cefalexin for a week"),
        ("utis", "Urinary tract infections in men"),
        ("proton pump inhibitors", "Stopping PPIs"),
        ("haemorrhage", "Hemorrhage at birth"),
        ("esophageal tumor", "Oesophageal tumours"),
        ("Meniere", "Ménière’s disease"),
        ("beta-carotene", "β-Carotene"),
        ("postoperative", "Post-operative nausea"),
        ("post-operative", "Postoperative nausea"),
        ("covid-19?", "Masks and COVID-19"),
        ("crohn's", "Crohn disease"),
        ('"zinc AND NOT (lead* OR title:', "Zinc lozenges"),
        ("инсульт", "Инсульт"),
        ("What is the most effective treatment for patients with gout?", "Gout"),
    ],
)
def test_a_record_is_found_by_any_name_and_nothing_else_is(question, title):
    wanted = Record(title=title, abstract="It was studied.")
    assert search(question, [*OTHERS, wanted], rerank=False) == [wanted]


def test_an_abbreviation_that_is_also_a_word_is_not_searched_for():
    assert search("acquired immunodeficiency syndrome", OTHERS) == []
    assert search("transcutaneous electrical nerve stimulation", OTHERS) == []


@pytest.mark.parametrize("rerank", [True, False])
@pytest.mark.parametrize(
    ("question", "better", "worse"),
    [
        (
            "zinc",
            Record(title="Zinc", abstract="Colds were brief."),
            Record(title="Colds", abstract="Zinc was brief."),
        ),
        ("aspirin for gout", Record(abstract="Aspirin eased gout."), Record(abstract="Aspirin eased pain.")),
        ("vitamin A", Record(abstract="Vitamin A was given."), Record(abstract="A vitamin was given.")),
        (
            "zinc",
            Record(title="Zinc", abstract="Adults were randomised."),
            Record(title="Zinc", abstract="Adults were seen."),
        ),
        (
            "zinc",
            Record(title="Zinc for colds", abstract="Colds were brief."),
            Record(title="Zinc for colds"),
        ),
    ],
    ids=["title", "both concepts", "a lettered name", "a trial", "an abstract"],
)
def test_the_better_match_comes_first(question, better, worse, rerank):
    assert search(question, [worse, *OTHERS, better], rerank=rerank)[0] == better


def test_meaning_orders_records_whose_words_match_equally():
    bones, skin = Record(title="Calcium and hip fractures"), Record(title="Calcium and itchy rashes")
    assert search("calcium for a weak skeleton", [skin, bones]) == [bones, skin]
    assert search("calcium for a weak skeleton", [skin, bones], rerank=False) == [skin, bones]


def test_keywords_and_corrected_parts_are_searched():
    record = Record(title="A trial", keywords=("Gout",))
    assert search(read_question("Does it work?", condition="gout"), [*OTHERS, record]) == [record]


def test_a_lower_limit_gives_the_start_of_the_same_list():
    records = [
        Record(title=f"Zinc {number}", abstract="Colds eased. " * (number % 9)) for number in range(70)
    ]
    everything = search("zinc for colds", records, 100)
    assert len(everything) == 70
    assert [search("zinc for colds", records, limit) for limit in (0, 3, 60)] == [
        [],
        everything[:3],
        everything[:60],
    ]


def test_a_list_that_changed_is_indexed_again():
    records = list(OTHERS)
    assert search("zinc", records) == []
    records[0] = Record(title="Zinc")
    assert search("zinc", records) == records[:1]


@pytest.mark.parametrize(("question", "limit"), [(None, 5), ("gout " * 2000, 5), ("gout", -1), ("gout", "5")])
def test_a_bad_question_or_limit_is_refused(question, limit):
    with pytest.raises(EvidenceError):
        search(question, OTHERS, limit)


texts = st.text("ab é’-\n", max_size=30) | st.text(max_size=20)


@given(texts, st.lists(st.builds(Record, title=texts, abstract=texts), max_size=5))
def test_any_text_can_be_searched_and_is_counted_rightly(question, records):
    assert set(search(question, records, rerank=False)) <= set(records)
    index = MemoryIndex(records)
    fields = [(stems(record.title), stems(record.abstract)) for record in records]
    for stem in {stem for title, abstract in fields for stem in title + abstract}:
        counts = [
            (slot, title.count(stem), abstract.count(stem)) for slot, (title, abstract) in enumerate(fields)
        ]
        assert index.postings(stem).tolist() == [row for row in counts if any(row[1:])]
