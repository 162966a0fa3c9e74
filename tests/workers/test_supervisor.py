"""Time limits are hard, and no process is left behind."""

import json
import os
import signal
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import psutil
import pytest

from checker.results import Result, Verdict, result_of
from checker.trusted import kernel
from checker.trusted.verdicts import judge_step
from checker.workers import clock, pool, supervisor
from checker.workers.clock import OutOfTime
from checker.workers.jobs import Watch

pytestmark = pytest.mark.skipif(os.name != "posix", reason="it sends POSIX signals")


def behave():
    pass


def chatter():
    os.write(1, b"a library that prints\n")


def spin():
    while True:
        pass


def ignore_the_clock():
    """As a solver does inside native code."""
    signal.signal(signal.SIGPROF, signal.SIG_IGN)
    spin()


def wait_for_the_processor():
    time.sleep(1.5)
    clock.remaining()


def hang():
    time.sleep(600)


def crash():
    os.kill(os.getpid(), signal.SIGKILL)


def fail():
    raise KeyError("a fault")


def hoard():
    bytes(1 << 40)


@dataclass
class Stages:
    """A job that gives, for each stage, the process that ran it."""

    actions: tuple

    def run(self, watch):
        for number, action in enumerate(self.actions):
            try:
                with watch.stage(str(number)):
                    action()
                yield result_of(judge_step(kernel.conjoin(())), id=os.getpid())
            except OutOfTime as error:
                yield self.unfinished(str(error))

    def unfinished(self, reason):
        return Result(verdict=Verdict.UNDECIDED, read_as="", reason=reason)


@pytest.fixture
def run(monkeypatch):
    """Runs jobs on new workers, which can import this file."""
    pool.close_idle_workers()
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent), prepend=os.pathsep)
    before = set(psutil.Process().children())

    def run_jobs(*jobs, seconds=60):
        batches = pool.run_all([Stages(actions) for actions in jobs], Watch(seconds))
        return [result for batch in batches for result in batch]

    yield run_jobs
    pool.close_idle_workers()
    assert set(psutil.Process().children()) <= before


@pytest.mark.parametrize(
    ("action", "seconds", "reason"),
    [
        (spin, 1, "time limit"),
        (ignore_the_clock, 1, "time limit"),
        (crash, 60, "crashed"),
        (fail, 60, "internal error"),
        (hoard, 60, "memory"),
    ],
)
def test_a_job_that_misbehaves_is_undecided_and_the_next_one_runs(run, action, seconds, reason):
    bad, good = run([action], [behave], seconds=seconds)
    assert (bad.verdict, good.verdict) == ("undecided", "proved")
    assert reason in bad.reason


@pytest.mark.parametrize("action", [ignore_the_clock, crash])
def test_a_killed_stage_costs_only_itself(run, action):
    first, before, killed, after = run([behave], [behave, action, behave], seconds=1)
    assert [r.verdict for r in (before, killed, after)] == ["proved", "undecided", "proved"]
    assert not psutil.pid_exists(first.id)


def test_waiting_for_the_processor_uses_none_of_the_limit(run):
    [result] = run([wait_for_the_processor], seconds=0.2)
    assert result.proved


def test_the_wall_clock_is_a_safety_net_that_says_when_it_fired(run, monkeypatch):
    monkeypatch.setattr(supervisor, "NET_SECONDS", 0)
    stopped, after = run([hang, behave], seconds=0.1)
    assert (stopped.verdict, after.verdict) == ("undecided", "proved")
    assert stopped.notes == (supervisor.NET_FIRED,)


def test_a_worker_is_reused_whatever_its_libraries_print(run):
    first, second = run([chatter], [behave])
    assert first.proved
    assert first.id == second.id != os.getpid()


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture
def busy(tmp_path):
    """The command, and its workers, in the middle of a long run."""
    hard = {"goal": "a^7 + b^7 != c^7", "assume": "a > 0, b > 0, c > 0", "integers": "a, b, c"}
    lines = [{"goal": "1 < 2"}, *[hard] * 500]
    (tmp_path / "long.jsonl").write_text("\n".join(map(json.dumps, lines)))
    flags = ["--json", "--jobs=2", "--timeout=600", "--certificate=long.json"]
    with subprocess.Popen(
        [sys.executable, "-m", "checker", "check", "long.jsonl", *flags],
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        # A test run in the background inherits an order to ignore Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as command:
        workers = []
        try:
            assert json.loads(command.stdout.readline())["verdict"] == "proved"
            workers = psutil.Process(command.pid).children()
            assert workers
            yield command, workers
        finally:
            command.kill()
            for worker in workers:
                if not is_gone(worker):
                    worker.kill()


@pytest.mark.parametrize(("sent", "code"), [("SIGINT", 130), ("SIGTERM", 143)])
def test_an_interrupted_run_stops_cleanly(busy, tmp_path, sent, code):
    command, workers = busy
    os.killpg(command.pid, getattr(signal, sent))
    _, errors = command.communicate(timeout=60)
    assert command.returncode == code
    assert b"Traceback" not in errors
    assert all(map(is_gone, workers))
    assert [path.name for path in tmp_path.iterdir()] == ["long.jsonl"]


def test_workers_do_not_outlive_a_killed_command(busy):
    command, workers = busy
    command.kill()
    for _ in range(600):
        if all(map(is_gone, workers)):
            break
        time.sleep(0.1)
    assert all(map(is_gone, workers))
