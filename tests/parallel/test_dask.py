"""Against a real scheduler and workers, started here on loopback."""

import json
import os
import signal
import socket
import subprocess
import sys
import time

import pytest

from verisci.errors import InputError
from verisci.parallel import TaskTimedOut, cluster, parallel_map

pytest.importorskip("distributed")

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dask")
    file = folder / "scheduler.json"
    worker = ["worker", "--no-nanny", "--nthreads", "1", "--local-directory", folder]
    processes = [
        subprocess.Popen(
            [sys.executable, "-m", "dask", *role, *LOOPBACK, "--scheduler-file", file],
            stderr=subprocess.DEVNULL,
        )
        for role in (["scheduler", "--port", "0"], worker, worker)
    ]
    try:
        while not (file.exists() and file.read_text().endswith("}")):
            assert processes[0].poll() is None
            time.sleep(0.05)
        yield json.loads(file.read_text())["address"]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def without_times(text):
    return [json.loads(line) | {"seconds": 0} for line in text.splitlines()]


def test_a_claim_file_gives_what_it_gives_locally(cli, scheduler, tmp_path):
    path = tmp_path / "claims.jsonl"
    claims = ["x < 2", "x < 1", "1/x > 0", "z < 1"]
    path.write_text("".join(json.dumps({"claim": c, "for": "x in [0, 1]"}) + "\n" for c in claims))
    local, remote = (
        cli("check", "--file", path, *more) for more in ([], ["--scheduler", scheduler])
    )
    assert without_times(remote.out) == without_times(local.out)
    assert len(local.out.splitlines()) == len(claims)


def test_the_time_limit_holds_on_a_cluster(scheduler):
    results = parallel_map(
        time.sleep, [1000], scheduler=scheduler, timeout=0.05, on_failure=lambda _, e: type(e)
    )
    assert list(results) == [TaskTimedOut]


def test_no_result_is_lost_when_a_worker_is_killed(scheduler, tmp_path):
    killed = tmp_path / "killed"

    def square(n):
        if n == 7 and not killed.exists():
            killed.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return n * n

    assert list(parallel_map(square, range(20), scheduler=scheduler)) == [n * n for n in range(20)]
    assert killed.exists()


def test_an_unreachable_scheduler_is_named(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as not_listening, pytest.raises(InputError, match="cannot reach"):
        not_listening.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{not_listening.getsockname()[1]}"
        list(parallel_map(abs, [1], scheduler=address))
