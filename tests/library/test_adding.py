import hashlib
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from library_support import assert_whole, found, pubmed_file, run_sql, trial

import evidenceqa as eq
from evidenceqa.sources.files import Deletion, Upload
from evidenceqa.sources.retrieval import search


def test_records_come_back_as_they_went_in_from_one_file(library):
    record = trial(
        1, title="Ménière’s disease ≥ 65", authors=("Author A",), doi="10.1000/ab1", keywords=("Humans",)
    )
    assert library.add([record, trial(2)]).added == 2
    reopened = eq.Library(library.path)
    assert list(reopened) == [record, trial(2)]
    assert reopened.get(1) == record and reopened.get(3) is None
    assert [path.name for path in library.path.parent.iterdir()] == ["trials.db"]


def test_adding_again_changes_nothing(library):
    records = [
        trial(1),
        trial(2, pmid=""),
        eq.Record(abstract="Only an abstract."),
        eq.Record(journal="Only this"),
    ]
    library.add(records)
    again = library.add(records)
    assert (again.added, again.updated, again.unchanged) == (0, 0, 4)
    assert list(library) == records


def test_update_files_replace_and_delete_in_order(library, tmp_path):
    pubmed_file(tmp_path / "pubmed" / "n1.xml.gz", map(trial, [1, 2, 3]))
    pubmed_file(
        tmp_path / "pubmed" / "n2.xml.gz", [trial(1, title="Zinc", abstract="We enrolled few.")], [2, 99]
    )
    added = library.add(tmp_path / "pubmed")
    assert (added.added, added.updated, added.deleted, added.files) == (3, 1, 1, 2)
    assert (found(library, "zinc"), found(library, "site1"), found(library, "site2")) == (["1"], [], [])
    assert library.add(tmp_path / "pubmed").known_files == 2
    library.add(tmp_path / "pubmed" / "n1.xml.gz")
    assert library.get(1).title == "Zinc" and library.get(2) is None
    assert_whole(library)


def test_an_update_is_applied_again_after_an_earlier_file_arrives(library, tmp_path):
    library.add(pubmed_file(tmp_path / "pubmed" / "n2.xml", [trial(1, title="Revised")], [2]))
    pubmed_file(tmp_path / "pubmed" / "n1.xml", map(trial, [1, 2]))
    library.add(tmp_path / "pubmed")
    assert [record.title for record in library] == ["Revised"]


def test_adding_a_file_again_repairs_what_release_0_1_0_lost(library, tmp_path):
    file = pubmed_file(tmp_path / "export.xml", [trial(1)])
    library.add(trial(1, abstract="See the full text."))
    run_sql(library, f"INSERT INTO files VALUES ('{hashlib.sha256(file.read_bytes()).hexdigest()}')")
    assert library.add(file).updated == 1
    assert library.get(1).abstract == trial(1).abstract


def test_a_file_that_changed_under_its_name_is_loaded_again(library, tmp_path):
    library.add(pubmed_file(tmp_path / "export.xml", [trial(1)]))
    assert library.add(pubmed_file(tmp_path / "export.xml", [trial(2)])).added == 1


@pytest.mark.parametrize(
    "abstract", ["", "We enrolled 1 adults with", "We enrolled 1...", "See the full text."]
)
def test_a_thinner_export_erases_neither_abstract_nor_retraction(library, abstract):
    library.add(trial(1, retraction_in=("9",), publication_types=("Retracted Publication",)))
    library.add(trial(1, abstract=abstract, publication_types=("Journal Article",), journal="New"))
    kept = library.get(1)
    assert (kept.abstract, kept.retraction_in, kept.journal) == (trial(1).abstract, ("9",), "New")
    assert "Retracted Publication" in kept.publication_types
    assert_whole(library)


@pytest.mark.parametrize("order", [1, -1])
def test_a_notice_marks_the_paper_that_it_retracts(library, order):
    for record in [trial(1), eq.Record(pmid=9, title="Retraction", retraction_of=("1",))][::order]:
        library.add(record)
    assert library.search("site1")[0].retraction_in == ("9",)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("together", [True, False])
def test_copies_without_a_pmid_merge_by_doi_or_title(library, order, together):
    records = [
        trial(1, doi="10.1000/ab1"),
        trial(1, pmid="", doi="https://doi.org/10.1000/AB1", title="Other words", abstract="Short."),
        trial(2),
        trial(2, pmid="", title=trial(2).title.upper() + ".", abstract=""),
        trial(3, title=trial(1).title, year=trial(1).year),
    ][::order]
    for part in [records] if together else records:
        library.add(part)
    assert {record.pmid: record.abstract for record in library} == {
        str(n): trial(n).abstract for n in (1, 2, 3)
    }
    assert_whole(library)


def test_a_paraphrase_never_replaces_the_real_record(library):
    library.add(trial(1), trial(1, abstract="A digest.", paraphrase=True))
    assert [record.paraphrase for record in library] == [False, True]


def test_removed_records_are_gone_until_their_file_is_added_again(library, tmp_path):
    file = pubmed_file(tmp_path / "export.xml", map(trial, [1, 2, 3]))
    library.add(file, trial(4, pmid=""))
    assert library.remove(1, ["2", "77"], trial(4, pmid="")) == 3
    assert found(library, "enrolled") == ["3"]
    assert library.add(file).added == 2


def test_many_small_additions_leave_few_segments(library):
    for number in range(1, 65):
        library.add(trial(number))
    assert len(run_sql(library, "SELECT first FROM segments")) <= 7
    assert_whole(library)


def test_uploads_and_pasted_text_are_added(library):
    library.add(Upload("a.nbib", b"PMID- 5\nTI  - Rest.\n"), "PMID- 6\nTI  - Ice.\nAB  - Pain fell.\n")
    assert [record.pmid for record in library] == ["5", "6"]
    assert (library.info().records, library.info().with_abstract) == (2, 1)


def test_an_unreadable_file_is_refused_if_named_and_reported_if_in_a_folder(library, tmp_path):
    pubmed_file(tmp_path / "exports" / "good.xml", [trial(1)])
    picture = tmp_path / "exports" / "figure.png"
    picture.write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(100))
    with pytest.raises(eq.EvidenceError, match=r"figure\.png"):
        library.add(picture)
    with pytest.raises(eq.EvidenceError, match="no such file"):
        library.add(tmp_path / "absent.ris")
    added = library.add(tmp_path / "exports")
    assert (added.added, added.skipped, added.notes[0].where) == (1, 1, "figure.png")


def test_a_library_inside_the_added_folder_is_passed_over(library):
    pubmed_file(library.path.parent / "export.xml", [trial(1)])
    added = library.add(library.path.parent)
    assert (added.added, added.skipped) == (1, 0)


@pytest.mark.parametrize("source", [3, None, b"bytes", {"title": "A"}])
def test_other_values_are_refused(library, source):
    with pytest.raises(eq.EvidenceError, match="Cannot read a value"):
        library.add(source)


def test_the_three_exports_of_one_search_merge_as_they_do_in_memory(library, formats):
    library.add(sorted(formats.glob("*/*reflib_blue_light*")))
    assert len(library) == 102


changes = st.tuples(st.integers(1, 12), st.sampled_from(["zinc", "gout", "rest", None]))


@settings(max_examples=20)
@given(st.lists(st.lists(changes, max_size=12), max_size=6))
def test_any_history_ranks_as_its_final_records_do_in_memory(tmp_path_factory, history):
    library, expected = eq.Library(tmp_path_factory.mktemp("history") / "trials.db"), {}
    for batch in history:
        items = [
            replace(trial(number), title=word) if word else Deletion(str(number)) for number, word in batch
        ]
        library.add(items)
        expected |= {item.pmid: item for item in items}
    records = list(library)
    assert set(records) == {item for item in expected.values() if isinstance(item, eq.Record)}
    assert_whole(library)
    question = "Does zinc or aspirin help gout?"
    assert library.search(question, rerank=False) == search(question, records, rerank=False)
