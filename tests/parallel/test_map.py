import itertools
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from flint import arb

from verisci.errors import InputError
from verisci.numeric.precision import working_precision
from verisci.parallel import TaskCrashed, TaskTimedOut, call_with_limit, parallel_map

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


def misbehaving():
    def task(kind):
        if kind == "hang":
            with working_precision(10**8):
                arb(3).gamma().erf()
        if kind == "crash":
            os.kill(os.getpid(), signal.SIGKILL)
        if kind == "raise":
            raise InputError("no good")
        return kind

    return task


def running(pid):
    try:
        with open(f"/proc/{pid}/stat") as status:
            return status.read().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


@pytest.mark.parametrize("workers", [1, 3])
def test_results_come_in_order(workers):
    squares = parallel_map(lambda n: n * n, range(50), workers=workers)
    assert list(squares) == [n * n for n in range(50)]


def test_one_worker_or_one_task_stays_in_this_process():
    here = os.getpid()
    assert list(parallel_map(lambda _: os.getpid(), [1, 2], workers=1)) == [here, here]
    assert list(parallel_map(lambda _: os.getpid(), [1], workers=2)) == [here]
    assert here not in list(parallel_map(lambda _: os.getpid(), [1, 2], workers=2))
    assert list(parallel_map(abs, [], timeout=1)) == []


@linux_only
def test_an_endless_input_is_read_as_needed_and_closing_ends_the_workers():
    source = itertools.count()
    results = parallel_map(lambda _: os.getpid(), source, workers=2, ahead=3)
    pids = set(itertools.islice(results, 10))
    results.close()
    assert next(source) <= 10 + 2 * 3
    assert not any(map(running, pids))


def test_large_tasks_and_results_pass_whole():
    blocks = [os.urandom(3_000_000), b""]
    assert list(parallel_map(lambda b: b[::-1], blocks, workers=2)) == [b[::-1] for b in blocks]


def test_failures_are_reported_and_the_rest_goes_on():
    kinds = ["a", "hang", "crash", "raise", "b"]
    results = parallel_map(
        misbehaving(), kinds, workers=2, timeout=1, on_failure=lambda _, error: type(error)
    )
    assert list(results) == ["a", TaskTimedOut, TaskCrashed, InputError, "b"]


def test_without_a_handler_the_first_failure_is_raised():
    with pytest.raises(InputError, match="no good"):
        list(parallel_map(misbehaving(), ["raise", "hang"], workers=2))


def test_the_time_limit_holds_on_a_given_executor():
    with ThreadPoolExecutor(1) as executor:
        results = parallel_map(
            time.sleep, [1000], executor=executor, timeout=0.05, on_failure=lambda *_: "stopped"
        )
        assert list(results) == ["stopped"]
        assert list(parallel_map(abs, [-1, -2], executor=executor)) == [1, 2]


def test_a_limited_call_keeps_its_process_and_survives_losing_it():
    first = call_with_limit(60, os.getpid)
    assert call_with_limit(60, os.getpid) == first != os.getpid()
    with pytest.raises(TaskTimedOut):
        call_with_limit(0.01, time.sleep, 1000)
    assert call_with_limit(60, os.getpid) != first


def test_it_works_from_a_thread():
    results = []
    thread = threading.Thread(
        target=lambda: results.extend(parallel_map(lambda n: -n, [1, 2, 3], workers=2))
    )
    thread.start()
    thread.join()
    assert results == [-1, -2, -3]


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_script_needs_no_main_guard(tmp_path, method):
    script = tmp_path / "script.py"
    script.write_text(
        "import multiprocessing\n"
        "from verisci.parallel import parallel_map\n"
        f"multiprocessing.set_start_method({method!r})\n"
        "print('once')\n"
        "def double(n):\n"
        "    print('noise', flush=True)\n"
        "    return 2 * n\n"
        "print(list(parallel_map(double, [1, 2, 3], workers=2)))\n"
    )
    run = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    assert run.stdout == "once\n[2, 4, 6]\n"


@linux_only
@pytest.mark.parametrize("method", ["fork", "spawn"])
@pytest.mark.parametrize("blow", ["SIGINT", "SIGKILL"])
def test_busy_workers_end_with_their_parent(method, blow):
    script = (
        "import multiprocessing, os, signal\n"
        "from verisci.parallel import parallel_map\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        f"multiprocessing.set_start_method({method!r})\n"
        "def busy(_):\n"
        "    os.write(2, b'%d\\n' % os.getpid())\n"
        "    return sum(range(10**12))\n"
        "list(parallel_map(busy, range(9), workers=2))\n"
    )
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE) as parent:
        pids = [int(parent.stderr.readline()) for _ in range(2)]
        try:
            parent.send_signal(getattr(signal, blow))
            # The workers share the pipe, so it closes only when they have ended too.
            parent.communicate(timeout=60)
        finally:
            for pid in filter(running, pids):
                os.kill(pid, signal.SIGKILL)
    assert parent.returncode != 0


@pytest.mark.parametrize("workers", [0, -1, 1.5, "2", 10**6])
def test_a_bad_number_of_workers_is_refused(workers):
    with pytest.raises(InputError, match="workers must be"):
        list(parallel_map(abs, [1], workers=workers))


def test_a_missing_dask_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"verisci\[dask\]"):
        list(parallel_map(abs, [1], scheduler="never used"))
