"""A process that decides steps: one JSON job a line comes in; the claim as read, then the verdict, go out."""

import gc
import json
import os
import sys
import threading
from dataclasses import replace
from queue import Queue

from theory.drafts.deciding.context import decide
from theory.drafts.deciding.jobs import Job
from theory.drafts.deciding.verdict import Verdict
from theory.drafts.formulas.unread import Unread


def send(ticket: str, **message: object) -> None:
    sys.stdout.write("\n" + json.dumps({"ticket": ticket, **message}) + "\n")
    sys.stdout.flush()


def answer(ticket: str, job: Job) -> None:
    read = [Verdict(verdict="open")]

    def on_read(blank: Verdict) -> None:
        read.append(blank)
        send(ticket, read=blank.as_dict())

    try:
        verdict = decide(job, on_read)
    except Unread as error:
        send(ticket, unread=str(error), position=error.position, assumption=error.assumption)
        return
    except Exception as error:  # One step's fault must not cost the user the others.
        reason = f"fracbound failed on it ({type(error).__name__}); please report this step"
        verdict = replace(read[-1], verdict="open" if read[1:] else "unread", reason=reason)
    send(ticket, verdict=verdict.as_dict())


def main() -> None:
    gc.set_threshold(50_000)
    sys.setrecursionlimit(5000)
    jobs: Queue[str] = Queue()

    def listen() -> None:
        for line in sys.stdin:
            jobs.put(line)
        os._exit(0)  # The parent is gone, and a search must not outlive it.

    threading.Thread(target=listen, daemon=True).start()
    send("", ready=True)
    while True:
        ticket, fields = json.loads(jobs.get())
        answer(ticket, Job(*fields))


if __name__ == "__main__":
    main()
