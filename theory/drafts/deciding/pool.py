"""Runs tasks on all cores, in processes that can be killed."""

import atexit
import json
import os
import secrets
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from queue import Empty, Queue
from typing import Any, TypeVar

from theory.drafts.tasks import Outcome, Result, Task
from theory.errors import FracboundError

_T = TypeVar("_T")
_STARTUP_SECONDS = 120
_BETWEEN_CHECKPOINTS = 0.02
_WORKER = "theory.drafts.deciding.worker"


class _Worker:
    """A fresh interpreter: `multiprocessing` would run the caller's script again."""

    def __init__(self) -> None:
        paths = [str(Path(__file__).parents[3]), *filter(None, [os.environ.get("PYTHONPATH")])]
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", _WORKER],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            encoding="utf-8",
            errors="replace",
            # Ctrl-C is for us alone. z3 would catch it and answer "unknown", which would be cached.
            process_group=0,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(paths), "PYTHONHASHSEED": "0"},
        )
        self.messages: Queue[dict[str, Any]] = Queue()
        self.is_ready = False
        self.ticket = ""
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        assert self.process.stdout is not None
        with self.process.stdout as lines:
            for line in lines:
                with suppress(ValueError):
                    message = json.loads(line)
                    # Only an answer to the present task counts, whatever a library may print.
                    if isinstance(message, dict) and message.get("ticket") == self.ticket:
                        self.messages.put(message)
        self.messages.put({"died": True})

    def _next(self, deadline: float) -> dict[str, Any]:
        try:
            return self.messages.get(timeout=max(0.0, deadline - time.monotonic()))
        except Empty:
            return {"late": True}

    def decide(self, task: Task, seconds: float) -> Outcome:
        assert self.process.stdin is not None
        self.is_ready = self.is_ready or "ready" in self._next(time.monotonic() + _STARTUP_SECONDS)
        if not self.is_ready:
            raise FracboundError(f"a worker did not start; `python -m {_WORKER}` shows why")
        self.ticket = secrets.token_hex(8)
        with suppress(OSError, ValueError):
            self.process.stdin.write(json.dumps([self.ticket, task.as_json()]) + "\n")
            self.process.stdin.flush()
        deadline = time.monotonic() + seconds
        read = Outcome(result=Result.UNKNOWN)
        while "read" in (message := self._next(deadline)):
            read = Outcome.from_json(message["read"])
        if "outcome" in message:
            return Outcome.from_json(message["outcome"])
        self.kill()
        if "late" in message:
            return replace(read, is_late=True, reason=f"time ran out after {seconds:g} s")
        return replace(read, is_late=True, reason="its worker stopped, perhaps out of memory")

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()
        with suppress(OSError):
            assert self.process.stdin is not None
            self.process.stdin.close()


_IDLE: list[_Worker] = []  # Kept between calls, since starting one takes a second.
_LOCK = threading.Lock()


@atexit.register
def _dismiss() -> None:
    while _IDLE:
        _IDLE.pop().kill()


def warm_up() -> None:
    """Let a worker start on another core while the draft is being read."""
    with _LOCK:
        if _cores() > 1 and all(idle.process.poll() is not None for idle in _IDLE):
            _IDLE[:] = [_Worker()]


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _results(futures: list[Future[_T]], checkpoint: Callable[[], object]) -> Iterator[_T]:
    done: Queue[Future[_T]] = Queue()
    for future in futures:
        future.add_done_callback(done.put)
    left = len(futures)
    while left:
        checkpoint()
        with suppress(Empty):
            yield done.get(timeout=_BETWEEN_CHECKPOINTS).result()
            left -= 1


def outcomes_of(
    tasks: Iterable[Task], seconds: float, checkpoint: Callable[[], object] = lambda: None
) -> Generator[tuple[Task, Outcome], None, None]:
    """Each task with its outcome, as they come. Closing ends the work, as does an exception."""
    busy: set[_Worker] = set()
    stopped = threading.Event()

    def run(task: Task) -> tuple[Task, Outcome]:
        with _LOCK:
            if stopped.is_set():
                raise FracboundError("interrupted")
            _IDLE[:] = [idle for idle in _IDLE if idle.process.poll() is None]
            worker = _IDLE.pop() if _IDLE else _Worker()
            busy.add(worker)
        outcome = worker.decide(task, seconds)
        with _LOCK:
            busy.remove(worker)
            _IDLE.append(worker)
        return task, outcome

    with ThreadPoolExecutor(_cores()) as threads:
        try:
            yield from _results([threads.submit(run, task) for task in tasks], checkpoint)
        finally:
            with _LOCK:
                stopped.set()
                for worker in busy:
                    worker.kill()
