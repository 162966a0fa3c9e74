"""Many jobs over many workers, with the results in the order of the jobs."""

from __future__ import annotations

import atexit
import os
import queue
import subprocess
from collections.abc import Generator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor

from checker.results import Result
from checker.workers.jobs import Job, Watch
from checker.workers.supervisor import Worker

# A worker that ended its job cleanly is kept, so that the next call does not wait for a new one.
_idle: queue.SimpleQueue[Worker] = queue.SimpleQueue()


def _take() -> Worker:
    try:
        return _idle.get_nowait()
    except queue.Empty:
        return Worker()


def _forget_idle_workers() -> None:
    """A forked child must not speak to its parent's workers."""
    global _idle
    _idle = queue.SimpleQueue()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_idle_workers)


@atexit.register
def close_idle_workers() -> None:
    while not _idle.empty():
        _take().close()


def adopt(process: subprocess.Popen[bytes]) -> None:
    _idle.put(Worker(process))


def run_job(job: Job, watch: Watch, busy: set[Worker] | None = None) -> list[Result]:
    worker, busy = _take(), set() if busy is None else busy
    busy.add(worker)
    try:
        results = worker.run(job, watch)
    except BaseException:
        worker.close()
        raise
    finally:
        busy.discard(worker)
    if not worker.closed:
        _idle.put(worker)
    return results


def run_all(
    items: Sequence[Job | Result], watch: Watch, jobs: int = 1, executor: Executor | None = None
) -> Generator[list[Result], None, None]:
    """The results of each item in turn. An item that is already a result is passed through."""
    busy: set[Worker] = set()
    own = ThreadPoolExecutor(jobs)

    def submit(job: Job) -> Future[list[Result]]:
        if executor is not None:
            return executor.submit(run_job, job, watch)
        return own.submit(run_job, job, watch, busy)

    pending = [item if isinstance(item, Result) else submit(item) for item in items]
    try:
        for item in pending:
            yield [item] if isinstance(item, Result) else item.result()
    finally:
        for item in pending:
            if not isinstance(item, Result):
                item.cancel()
        for worker in list(busy):
            worker.close()
        own.shutdown()
