import itertools
import multiprocessing
import os
import signal
import subprocess
import sys
import time
from contextlib import closing

import pytest

from symlearn.kernel.errors import InputError, Undecided
from symlearn.runtime.workers import Resident, Worker, next_done, run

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


def test_a_resident_keeps_its_state_until_a_call_fails():
    calls = itertools.count()

    def count(pause):
        time.sleep(pause)
        return next(calls)

    with closing(Resident(count, lifetime=600)) as call:
        assert [call(0, seconds=60), call(0, seconds=60)] == [0, 1]
        with pytest.raises(Undecided, match="time ran out"):
            call(600, seconds=0.05)
        with pytest.raises(TypeError):
            call("no number", seconds=60)
        assert call(0, seconds=60) == 0
    assert not multiprocessing.active_children()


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
