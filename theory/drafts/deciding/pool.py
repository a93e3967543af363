"""Runs jobs on all cores, in processes that can be killed."""

import atexit
import json
import os
import secrets
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from queue import Empty, Queue
from typing import Any

from theory.drafts.deciding.jobs import Job
from theory.drafts.deciding.verdict import Verdict
from theory.drafts.formulas.unread import Unread
from theory.errors import FracboundError

_STARTUP_SECONDS = 120


class _Worker:
    """A fresh interpreter, so that the caller's script is not run again as it would be by `multiprocessing`."""

    def __init__(self) -> None:
        paths = [str(Path(__file__).parents[3]), *filter(None, [os.environ.get("PYTHONPATH")])]
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "theory.drafts.deciding.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            encoding="utf-8",
            errors="replace",
            env=os.environ | {"PYTHONPATH": os.pathsep.join(paths), "PYTHONHASHSEED": "0"},
        )
        self.messages: Queue[dict[str, Any]] = Queue()
        self.is_ready, self.ticket = False, ""
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        assert self.process.stdout is not None
        with self.process.stdout as lines:
            for line in lines:
                with suppress(ValueError):
                    # Only an answer to the present job counts, whatever else a library may print.
                    if (
                        isinstance(message := json.loads(line), dict)
                        and message.get("ticket") == self.ticket
                    ):
                        self.messages.put(message)
        self.messages.put({"died": True})

    def _next(self, deadline: float) -> dict[str, Any]:
        try:
            return self.messages.get(timeout=max(0.0, deadline - time.monotonic()))
        except Empty:
            return {"late": True}

    def decide(self, job: Job, seconds: float) -> Verdict | Unread:
        assert self.process.stdin is not None
        self.is_ready = self.is_ready or "ready" in self._next(time.monotonic() + _STARTUP_SECONDS)
        if not self.is_ready:
            raise FracboundError(
                "a worker did not start; `python -m theory.drafts.deciding.worker` shows why"
            )
        self.ticket = secrets.token_hex(8)
        with suppress(OSError, ValueError):
            self.process.stdin.write(json.dumps([self.ticket, job]) + "\n")
            self.process.stdin.flush()
        deadline, read = time.monotonic() + seconds, Verdict(verdict="open")
        while "read" in (message := self._next(deadline)):
            read = Verdict(**message["read"])
        if "verdict" in message:
            return Verdict(**message["verdict"])
        if "unread" in message:
            return Unread(message["unread"], message["position"], message["assumption"])
        self.kill()
        reason = (
            f"time ran out after {seconds:g} s"
            if "late" in message
            else "its worker stopped, perhaps out of memory"
        )
        return replace(read, reason=reason)

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()
        with suppress(OSError):
            assert self.process.stdin is not None
            self.process.stdin.close()


_IDLE: list[_Worker] = []  # Kept between calls, since starting one takes a second.


@atexit.register
def _dismiss() -> None:
    while _IDLE:
        _IDLE.pop().kill()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def decide_all(
    jobs: Sequence[Job], seconds: float, on_done: Callable[[], object] = lambda: None
) -> list[Verdict | Unread]:
    """The outcomes, in the order of the jobs. Each job may take this many seconds."""
    busy: set[_Worker] = set()
    lock, stopped = threading.Lock(), threading.Event()

    def run(job: Job) -> Verdict | Unread:
        with lock:
            if stopped.is_set():
                raise FracboundError("interrupted")
            _IDLE[:] = [idle for idle in _IDLE if idle.process.poll() is None]
            worker = _IDLE.pop() if _IDLE else _Worker()
            busy.add(worker)
        outcome = worker.decide(job, seconds)
        with lock:
            busy.remove(worker)
            _IDLE.append(worker)
        on_done()
        return outcome

    with ThreadPoolExecutor(_cores()) as threads:
        try:
            return list(threads.map(run, jobs))
        finally:
            with lock:
                stopped.set()
                for worker in busy:
                    worker.kill()
