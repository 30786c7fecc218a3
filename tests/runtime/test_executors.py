import itertools
import json
import math
import os
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import Executor
from functools import partial

import pytest

import symlearn as sl
from symlearn.concepts.splittings import general
from symlearn.runtime import executors
from symlearn.runtime.executors import cluster, processes, results
from symlearn.solvers.arrangements import counting

CUBE = list(itertools.product((0, 1), repeat=5))


def die_once(marker):
    if not marker.exists():
        marker.touch()
        os._exit(1)
    return os.getpid()


@pytest.fixture
def pool(monkeypatch):
    monkeypatch.setattr(executors, "_ALONE", -1)
    with processes(2) as executor:
        yield executor


def test_results_come_in_order_and_tasks_are_drawn_only_as_needed(pool):
    numbers = itertools.count()
    squares = results((partial(pow, k, 2) for k in numbers), pool, math.inf)
    assert list(itertools.islice(squares, 100)) == [k**2 for k in range(100)]
    squares.close()
    assert next(numbers) <= 100 + executors.WINDOW


def test_a_task_whose_process_dies_runs_again(pool, tmp_path):
    (pid,) = results([partial(die_once, tmp_path / "died")], pool, math.inf)
    assert pid != os.getpid() and (tmp_path / "died").exists()


def test_a_task_that_always_dies_gives_no_answer(pool):
    with pytest.raises(sl.Undecided, match="failed 3 times"):
        list(results([partial(os._exit, 1)], pool, math.inf))


def test_the_deadline_holds_while_a_task_runs(pool):
    with pytest.raises(sl.Undecided, match="time ran out"):
        list(results([partial(time.sleep, 600)], pool, time.monotonic() + 0.3))


def test_local_processes_give_the_same_answers(pool, monkeypatch):
    monkeypatch.setattr(counting, "TASK", 2000)
    monkeypatch.setattr(general, "QUERIES", 10)
    assert sl.count_splittings(sl.halfspaces(5), CUBE, executor=pool) == 94572
    alone, shared = (sl.splittings(sl.intervals(), range(6), executor=x) for x in (None, pool))
    assert list(alone) == list(shared)


@pytest.fixture(scope="module")
def dask_cluster():
    """A scheduler and two worker processes, on loopback alone and with no dashboard. Dead workers restart."""
    distributed = pytest.importorskip("distributed")
    import dask

    with (
        dask.config.set({"distributed.scheduler.http.routes": [], "distributed.worker.http.routes": []}),
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            protocol="tcp",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            silence_logs=50,
            death_timeout=300,
        ) as started,
    ):
        yield started


def test_killing_a_dask_worker_mid_task_changes_no_count(dask_cluster, monkeypatch, tmp_path):
    monkeypatch.setattr(counting, "TASK", 2000)
    marker, calls = tmp_path / "killed", itertools.count(1)

    def fatal(task):
        if not marker.exists():
            marker.write_text(str(os.getpid()))
            os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
        return task()

    with cluster(dask_cluster.scheduler_address) as executor:

        class Unlucky(Executor):
            def submit(self, task):
                return executor.submit(partial(fatal, task) if next(calls) == 5 else task)

        assert sl.count_splittings(sl.halfspaces(5), CUBE, executor=Unlucky()) == 94572
        assert len(sl.splittings(sl.intervals(), range(5), executor=executor)) == 16
    assert next(calls) > 10 and int(marker.read_text()) != os.getpid()


def test_killing_a_dask_worker_mid_listing_changes_no_line(dask_cluster, symlearn, tmp_path):
    from distributed import Client

    table = tmp_path / "points.csv"
    table.write_text("a,b,c,d,f\n" + "".join(",".join(map(str, point)) + "\n" for point in CUBE[:22]))
    arguments = ["splits", table, "--class", "halfspaces", "--json"]
    with Client(dask_cluster, set_as_default=False, timeout=300) as client:
        client.wait_for_workers(2, timeout=300)
        victim = min(client.run(os.getpid).values())
    command = [sys.executable, "-m", "symlearn", *arguments, "--scheduler", dask_cluster.scheduler_address]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as running:
        first = running.stdout.readline()  # the rest is far more than a pipe holds
        os.kill(victim, getattr(signal, "SIGKILL", signal.SIGTERM))
        reply = json.loads(first + running.stdout.read())
    assert reply == symlearn(*arguments, "--jobs", 1).reply
    assert len(reply["splittings"]) == reply["count"] > 10_000


def test_claims_are_checked_on_a_dask_cluster(dask_cluster, symlearn, tmp_path):
    claims = tmp_path / "claims.toml"
    shown = {"square": "x^2 + 1 >= 2*x", "cube": "x^3 >= x"}
    claims.write_text(
        "".join(f'[[claim]]\nname = "{k}"\nreal = ["x"]\nshow = "{x}"\n' for k, x in shown.items())
    )
    done = symlearn(
        "check", claims, "--scheduler", dask_cluster.scheduler_address, "--timeout", 120, "--json"
    )
    assert [result["verdict"] for result in done.reply["results"]] == ["proved", "refuted"]


def test_a_scheduler_that_is_not_there_is_an_input_error(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(executors, "_CONNECT", 0.2)
    with socket.socket() as reserved:  # a port of our own, on which nothing listens
        reserved.bind(("127.0.0.1", 0))
        for address in (f"tcp://127.0.0.1:{reserved.getsockname()[1]}", "nonsense://127.0.0.1", " "):
            with pytest.raises(sl.InputError, match="scheduler"), cluster(address):
                pass
