"""One worker process, and what becomes of a job when that process is killed."""

from __future__ import annotations

import pickle
import queue
import signal
import subprocess
import threading
import time
from contextlib import suppress
from dataclasses import replace
from typing import IO, Any

from checker.results import Result
from checker.workers.jobs import BETWEEN_STAGES, Job, Watch
from checker.workers.launch import launch

# The worker holds itself to its processor time. The wall clock is only a safety net, for a worker
# that is stuck or starved: a stage may take this many times its limit, and this much longer.
NET_FACTOR, NET_SECONDS = 20, 30.0
NET_FIRED = "the wall clock stopped a search that had processor time left: the machine is too busy"


def _relay(stream: IO[bytes], messages: queue.SimpleQueue[tuple[str, Any]]) -> None:
    with stream, suppress(Exception):
        while True:
            messages.put(pickle.load(stream))
    messages.put(("died", None))


class Worker:
    """Unless it is given, the process starts with the first job. It does again after each kill."""

    def __init__(self, process: subprocess.Popen[bytes] | None = None) -> None:
        self._messages: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()
        self._process = process and self._listened_to(process)
        self._lock = threading.Lock()
        self.closed = False

    def run(self, job: Job, watch: Watch) -> list[Result]:
        killed: dict[str, str] = {}
        started = time.perf_counter()
        while True:
            results, stage, reason = self._attempt(job, watch, killed)
            if reason is None:
                break
            self._kill()
            if stage is None or self.closed:
                results.append(job.unfinished(reason))
                break
            killed[stage] = reason
        if results and (killed or reason):
            lost = time.perf_counter() - started - sum(r.seconds for r in results[:-1])
            results[-1] = replace(results[-1], seconds=round(lost, 4))
        if NET_FIRED in (reason, *killed.values()):  # a job may report a lost stage in other words
            return [r if r.proved else replace(r, notes=(*r.notes, NET_FIRED)) for r in results]
        return results

    def _attempt(
        self, job: Job, watch: Watch, killed: dict[str, str]
    ) -> tuple[list[Result], str | None, str | None]:
        """The results, and if the job did not end, the stage it was in and why it stopped."""
        results: list[Result] = []
        stage: str | None = None
        self._send(pickle.dumps((job, watch, killed)))
        while not self.closed:
            try:
                allowed = BETWEEN_STAGES if stage is None else watch.seconds
                net = min(NET_FACTOR * allowed + NET_SECONDS, threading.TIMEOUT_MAX)
                kind, content = self._messages.get(timeout=net)
            except queue.Empty:
                return results, stage, NET_FIRED
            if kind == "done":
                return results, None, None
            if kind == "died":
                break
            if kind == "stage":
                stage = content
            else:
                results.append(content)
        return results, stage, self._cause_of_death()

    def _cause_of_death(self) -> str:
        status = self._kill()
        if hasattr(signal, "SIGVTALRM") and status == -signal.SIGVTALRM:
            return "the time limit was reached"
        return "the solver crashed or ran out of memory"

    def _running(self) -> subprocess.Popen[bytes] | None:
        with self._lock:
            if not self.closed and (self._process is None or self._process.poll() is not None):
                self._process = self._listened_to(launch())
            return self._process

    def _send(self, request: bytes) -> None:
        process = self._running()
        with suppress(OSError, ValueError):  # the relay reports a worker that has died
            if process and process.stdin:
                process.stdin.write(request)
                process.stdin.flush()

    def _listened_to(self, process: subprocess.Popen[bytes]) -> subprocess.Popen[bytes]:
        self._messages = queue.SimpleQueue()
        threading.Thread(target=_relay, args=(process.stdout, self._messages), daemon=True).start()
        return process

    def _kill(self) -> int | None:
        """The exit status. A process that was already dying keeps its own."""
        with self._lock:
            process, self._process = self._process, None
        if process is None:
            return None
        process.kill()
        with suppress(OSError):
            if process.stdin:
                process.stdin.close()
        return process.wait()

    def close(self) -> None:
        self.closed = True
        self._kill()
