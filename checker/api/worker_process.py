"""The worker process: reads jobs on standard input, and writes messages on standard output."""

from __future__ import annotations

import gc
import importlib
import os
import pickle
import queue
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any

from checker import limits
from checker.prover.tactics import restart_names
from checker.results import Result, Verdict, is_earned
from checker.trusted.kernel.solvers import forget_queries
from checker.workers import clock
from checker.workers.jobs import BETWEEN_STAGES, Job, Watch

RECURSION = 20_000
GRACE = 0.5  # processor seconds past its limit before a stage is killed
Send = Callable[..., None]


def _interrupt(_signal: int, _frame: object) -> None:
    clock.remaining()


def _set_alarms(interrupt_after: float, kill_after: float) -> None:
    """Both count processor seconds, and 0 turns one off.

    The first stops Python code that does not watch the clock. It repeats, in case it lands in
    __del__. The second has no handler, so it ends the process even inside native code.
    """
    if hasattr(signal, "setitimer"):
        signal.setitimer(signal.ITIMER_PROF, interrupt_after, 0.05 if interrupt_after else 0)
        signal.setitimer(signal.ITIMER_VIRTUAL, kill_after)


@dataclass(kw_only=True)
class _ReportingWatch(Watch):
    killed: dict[str, str]
    send: Send

    @contextmanager
    def stage(self, key: str) -> Iterator[None]:
        if key in self.killed:
            raise clock.OutOfTime(self.killed[key])
        self.send("stage", key)
        try:
            _set_alarms(self.seconds + 0.01, self.seconds + GRACE)
            with clock.limit(self.seconds):
                yield
        finally:
            _set_alarms(0, BETWEEN_STAGES)
            self.send("stage", None)


def _if_earned(result: Result) -> Result:
    """Every result leaves through here, so no fault outside the trusted part can grant one."""
    if is_earned(result):
        return result
    reason = "internal error (a verdict came without its evidence)"
    return replace(result, verdict=Verdict.UNDECIDED, reason=reason, steps=(), _certificate=None)


def _run(job: Job, watch: _ReportingWatch) -> None:
    if getattr(job, "asks_z3", True):  # a replay without a solver must not even load one
        importlib.import_module("z3")
    forget_queries()
    restart_names()
    _set_alarms(0, BETWEEN_STAGES)
    started = time.perf_counter()
    try:
        for result in job.run(watch):
            # A job that decides several lines before it yields any has timed each of them.
            seconds = result.seconds or round(time.perf_counter() - started, 4)
            watch.send("result", replace(_if_earned(result), seconds=seconds))
            started = time.perf_counter()
        return
    except clock.OutOfTime as error:
        reason = str(error)
    except MemoryError:
        reason = "the memory limit was reached"
    except Exception as error:  # a fault of ours costs this verdict, and no other
        reason = f"internal error ({type(error).__name__}: {error})"
    seconds = round(time.perf_counter() - started, 4)
    watch.send("result", replace(job.unfinished(reason), seconds=seconds))


def _cap_memory() -> None:
    with suppress(ImportError, ValueError, OSError):
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_AS)
        if soft == resource.RLIM_INFINITY or soft > limits.WORKER_BYTES:
            resource.setrlimit(resource.RLIMIT_AS, (limits.WORKER_BYTES, hard))


def _listen(requests: queue.SimpleQueue[Any]) -> None:
    """The end of the input means that the supervisor is gone, so the worker goes too."""
    try:
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def _load_ahead() -> None:
    """Done before any time limit starts, and while the command is still reading its arguments."""
    for module in ("lark", "checker.prover.inequality", *sys.argv[1:]):
        importlib.import_module(module)
    gc.freeze()
    gc.set_threshold(400_000)  # a search makes many small objects, and few cycles
    gc.enable()


def main() -> None:
    output = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not reach the message channel

    def send(*message: object) -> None:
        output.write(pickle.dumps(message))
        output.flush()

    sys.setrecursionlimit(RECURSION)
    sys.set_int_max_str_digits(0)
    _cap_memory()
    if hasattr(signal, "setitimer"):
        signal.signal(signal.SIGPROF, _interrupt)
        signal.signal(signal.SIGVTALRM, signal.SIG_DFL)
    requests: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()
    _load_ahead()
    while True:
        job, watch, killed = requests.get()
        _run(job, _ReportingWatch(watch.seconds, watch.certify, killed=killed, send=send))
        _set_alarms(0, 0)
        send("done", None)
