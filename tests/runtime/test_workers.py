import gc
import multiprocessing
import os
import signal
import subprocess
import sys
import time

import pytest

from symlearn.kernel.errors import InputError, Undecided
from symlearn.runtime import processes
from symlearn.runtime.workers import Crew, Worker, next_done, run

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the jobs below are not importable")


def answer_then_hang():
    yield "first"
    time.sleep(600)


def answer_then_crash():
    yield "first"
    os.kill(os.getpid(), signal.SIGKILL)


def refuse():
    raise InputError("no")


def test_a_time_out_is_undecided_and_leaves_no_process():
    with pytest.raises(Undecided, match="time ran out"):
        run(time.sleep, 600, seconds=0.05)
    assert not multiprocessing.active_children()


def test_errors_cross_over():
    with pytest.raises(InputError, match="no"):
        run(refuse, seconds=60)


@pytest.mark.parametrize(
    ("job", "seconds", "why"), [(answer_then_hang, 1, "time"), (answer_then_crash, 60, "crash")]
)
def test_earlier_answers_survive(job, seconds, why):
    with Worker(job, seconds=seconds) as worker:
        worker.finish()
    assert worker.values == ["first"]
    assert why in worker.interruption


def test_a_crew_keeps_a_process_until_a_job_fails():
    with Crew() as crew:
        seen = [run(os.getpid, seconds=60, crew=crew)]
        assert run(os.getpid, seconds=60, crew=crew) == seen[0]
        for job, seconds in [((time.sleep, 600), 0.05), ((refuse,), 60), ((os._exit, 3), 60)]:
            with pytest.raises((Undecided, InputError)):
                run(*job, seconds=seconds, crew=crew)
            seen.append(run(os.getpid, seconds=60, crew=crew))
        assert len(set(seen)) == 4
    assert not multiprocessing.active_children()


def test_a_process_that_dies_while_idle_costs_no_job():
    with Crew() as crew:
        run(os.getpid, seconds=60, crew=crew)
        crew.idle[0].process.kill()
        crew.idle[0].process.join()
        assert run(pow, 2, 3, seconds=60, crew=crew) == 8


class SlowToLoad:
    def __reduce__(self):
        return time.sleep, (1.2,)


def test_the_clock_starts_when_a_spawned_process_is_ready(monkeypatch):
    monkeypatch.setattr(processes, "CONTEXT", multiprocessing.get_context("spawn"))
    assert run(repr, SlowToLoad(), seconds=1) == "None"


def test_a_slow_worker_does_not_hold_up_a_quick_one():
    with Worker(answer_then_hang, seconds=600) as slow, Worker(range, 2, seconds=600) as quick:
        assert next_done([slow, quick]) is quick
        assert not slow.done


def test_a_pool_process_may_start_a_worker():
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply(run, (pow, 2, 3), {"seconds": 60}) == 8


@pytest.mark.parametrize("blow", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_worker_ends_with_its_parent(blow):
    script = (
        "import signal, time; from symlearn.runtime.workers import run\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "run(lambda: (print('started', flush=True), time.sleep(600)), seconds=600)"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as parent:
        assert parent.stdout.readline() == b"started\n"
        parent.send_signal(blow)
        # The worker shares the pipe, which closes only when both have ended.
        assert parent.communicate(timeout=60)[0] == b""


def test_a_worker_collects_garbage_rarely_and_its_caller_as_before():
    before = gc.get_threshold()
    assert run(gc.get_threshold, seconds=60)[0] > before[0]
    assert gc.get_threshold() == before
