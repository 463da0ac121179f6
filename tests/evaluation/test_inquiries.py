import pytest

from evidenceqa import EvidenceError, Record
from evidenceqa.datasets.abstracts import fetch_abstracts
from evidenceqa.datasets.inquiries import fetch_topics, make_folds, read_citation
from evidenceqa.topics import Topic


def citing(name, *pmids):
    return Topic(id=name, question="?", records=tuple(Record(pmid=pmid) for pmid in pmids), sentences=())


@pytest.mark.parametrize(
    ("citation", "title", "year"),
    [
        (
            "Author A, Author B. Tea vs. coffee for sleep. J Sleep 1999; 3: 1-9.",
            "Tea vs. coffee for sleep",
            1999,
        ),
        (
            "Author A, et al. Tea for sleep. A trial. J Sleep. 2004; 3: 2001-2009.",
            "Tea for sleep. A trial",
            2004,
        ),
        ("Author A, Author BC, et al. J Sleep 2001; 158: 805-7.", "", 2001),
        ("The Tea Group. Is tea safe? J Sleep 1990; 1: 1.", "Is tea safe?", 1990),
        (
            "Author A. Tea [published correction appears in J Sleep. 1998;1:2]. J Sleep. 1997; 1: 3.",
            "Tea",
            1997,
        ),
        ("Author A. Tea for sleep. Cochrane Database Syst Rev. 20071; CD000001.", "Tea for sleep", 2007),
    ],
)
def test_the_title_and_year_are_cut_from_a_citation(citation, title, year):
    assert read_citation(citation)[1:] == (title, year)


def test_topics_linked_by_a_chain_of_shared_abstracts_stay_in_one_fold():
    topics = [citing("a", "1"), citing("b", "2"), citing("c", "3"), citing("d", "1", "2"), citing("e", "4")]
    folds = [{topic.id for topic in fold} for fold in make_folds(topics, 2)]
    assert folds == [{"a", "b", "d"}, {"c", "e"}]


def test_more_folds_than_separate_topics_are_refused():
    with pytest.raises(EvidenceError, match="from 2 to 2 folds"):
        make_folds([citing("a", "1"), citing("b", "1"), citing("c", "2")], 3)


def test_the_benchmark_has_the_topics_and_extracts_of_its_label_file(mirror):
    assert [len(fetch_topics(split, with_extracts=False)) for split in ("train", "test")] == [150, 40]
    starred = sum("*" in s.flags for a in fetch_abstracts("train") if a.extracts for s in a.sentences)
    assert 0.99 * starred <= sum(len(topic.extract) for topic in fetch_topics("train")) <= starred


def test_no_abstract_is_in_two_folds_of_the_benchmark(mirror):
    folds = [{r.pmid for topic in fold for r in topic.records} for fold in make_folds(fetch_topics("train"))]
    assert sum(map(len, folds)) == len(set().union(*folds))
