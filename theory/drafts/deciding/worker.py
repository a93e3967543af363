"""A process that decides steps: a task a line in; the claim as read, then its outcome, out."""

import gc
import json
import os
import sys
import threading
from collections.abc import Callable
from dataclasses import replace
from queue import Queue

from theory.drafts.tasks import Outcome, Result, Task

Decider = Callable[[Task, Callable[[Outcome], None]], Outcome]


def send(ticket: str, **message: object) -> None:
    sys.stdout.write("\n" + json.dumps({"ticket": ticket, **message}) + "\n")
    sys.stdout.flush()


def answer(ticket: str, task: Task, decide: Decider) -> None:
    known = [Outcome(result=Result.UNREAD)]

    def on_read(blank: Outcome) -> None:
        known.append(blank)
        send(ticket, read=blank.as_json())

    try:
        outcome = decide(task, on_read)
    except Exception as error:  # One step's fault must not cost the user the others.
        reason = f"fracbound failed on it ({type(error).__name__}); please report this step"
        is_chance = isinstance(error, MemoryError | OSError | ImportError)
        outcome = replace(known[-1], reason=reason, is_late=is_chance)
    send(ticket, outcome=outcome.as_json())


def main() -> None:
    gc.set_threshold(50_000)
    from theory.drafts.deciding.decide import decide  # The threshold speeds up this import too.

    gc.freeze()
    sys.setrecursionlimit(5000)
    lines: Queue[str] = Queue()

    def listen() -> None:
        for line in sys.stdin:
            lines.put(line)
        os._exit(0)  # The parent is gone, and a search must not outlive it.

    threading.Thread(target=listen, daemon=True).start()
    send("", ready=True)
    while True:
        ticket, fields = json.loads(lines.get())
        answer(ticket, Task.from_json(fields), decide)


if __name__ == "__main__":
    main()
