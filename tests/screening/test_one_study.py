import pytest

from evidenceqa import Record
from evidenceqa.reading.study import Study
from evidenceqa.screening.reports import group_reports


@pytest.mark.parametrize(
    ("first", "second", "size", "studies"),
    [
        (["van Dam A"], ["van Berg A"], 600, 2),
        (["de Author M", "Writer C"], ["De Third M", "Fourth C"], 613, 2),
        (["Author X"], ["Author Y"], 613, 2),
        (["Author X", "Writer C", "Third D"], ["Author X", "Fourth E", "Fifth F"], 600, 2),
        (["Author X", "Writer C", "Third D"], ["Author X", "Fourth E", "Fifth F"], 613, 1),
        (["van Dam A"], ["Van Dam, A. B."], 600, 1),
    ],
)
def test_trials_of_one_size_are_one_study_only_if_the_same_people_ran_them(first, second, size, studies):
    records = [Record(abstract="Pain fell.", authors=first), Record(abstract="Sleep rose.", authors=second)]
    read = [Study(record=record, size=size) for record in records]
    assert len(group_reports(read)) == studies


@pytest.mark.parametrize(("second_id", "studies"), [("NCT00000001", 1), ("NCT00000002", 2)])
def test_twin_trials_of_one_team_and_size_are_told_apart_by_their_registry_ids(second_id, studies):
    records = [
        Record(abstract=abstract, authors=["Author X"], registry_ids=[registry_id])
        for abstract, registry_id in (("Pain fell.", "NCT00000001"), ("Sleep rose.", second_id))
    ]
    assert len(group_reports([Study(record=record, size=613) for record in records])) == studies
