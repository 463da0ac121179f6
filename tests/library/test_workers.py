import os
from pathlib import Path

import pytest
from library_support import assert_whole, pubmed_file, trial

import evidenceqa as eq
from evidenceqa.library.workers import Workers


def test_results_keep_their_order_and_a_dead_process_is_replaced(tmp_path):
    def square(number):
        if number == 3 and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os._exit(1)
        return number**2, os.getpid()

    squares, processes = zip(*Workers(2).map(square, range(6), lambda number: number == 0), strict=True)
    assert squares == (0, 1, 4, 9, 16, 25) and (tmp_path / "died").exists()
    assert [process == os.getpid() for process in processes] == [True] + [False] * 5


def test_workers_do_not_run_far_ahead_of_the_writer():
    drawn = []
    results = Workers(2).map(abs, (drawn.append(number) or number for number in range(100)), lambda _: False)
    assert next(results) == 0 and len(drawn) <= 4
    results.close()


def test_a_dask_cluster_loads_and_reads_though_a_worker_is_killed(library, tmp_path):
    distributed = pytest.importorskip("distributed")
    for n in range(6):
        pubmed_file(tmp_path / "pubmed" / f"n{n}.xml", map(trial, range(2 * n + 1, 2 * n + 3)))
    pubmed_file(tmp_path / "pubmed" / "n6.xml", [trial(1, title="Revised")], [2])
    mark = str(tmp_path / "killed")

    def arm():
        """The first worker to open the fourth file dies in the middle of that job."""
        from evidenceqa.library import batches

        def stream(path, real=batches.stream):
            if path.name == "n3.xml" and not Path(mark).exists():
                Path(mark).touch()
                os._exit(9)
            return real(path)

        batches.stream = stream

    options = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "scheduler_kwargs": {"dashboard": False},
    }
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        with distributed.Client(cluster, set_as_default=False) as client:
            client.run(arm)
        added = library.add(tmp_path / "pubmed", analyze=True, scheduler=cluster.scheduler_address)
    assert Path(mark).exists()
    assert (added.added, added.updated, added.deleted, added.analyzed) == (12, 1, 1, 11)
    assert library.get(1).title == "Revised"
    assert_whole(library)


def test_bad_settings_are_refused(library):
    with pytest.raises(eq.EvidenceError, match="jobs must be 1 or more"):
        library.add(trial(1), jobs=0)
    pytest.importorskip("distributed")
    with pytest.raises(eq.EvidenceError, match="Cannot use the Dask scheduler"):
        library.add(trial(1), scheduler="unknown-protocol://")
