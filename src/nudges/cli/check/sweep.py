"""Running the content rules over many files, on every core."""

import os
import signal
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor

from nudges.cli.check.findings import Judge, Report
from nudges.cli.check.listing import Listed
from nudges.engine import features
from nudges.engine.context import Context
from nudges.engine.facts import Unavailable
from nudges.engine.hit import Hit
from nudges.engine.memory import Memory
from nudges.model.event import Event
from nudges.model.rule import Rule
from nudges.projects.project import Project
from nudges.workspace.facts import Workspace

SMALLEST_BATCH = 32  # Fewer files are judged sooner than a process starts.
LARGEST_BATCH = 128
MOST_WORKERS = 60  # Windows can wait for no more.
# Conditions on who writes a file, which the file does not show.
UNKNOWABLE = {"role": "role", "by": "by", "harness": "harness", "made_by": "made-by"}

_judge: Judge | None = None  # In a worker.


def applicable(project: Project, rules: Sequence[Rule]) -> tuple[list[Rule], dict[str, str]]:
    """The content rules to run, and by name why each of the others is left out."""
    workspace = Workspace(project)
    usable, left_out = [], {}
    for rule in (rule for rule in rules if rule.adds and rule.on("edit")):
        facts = workspace.in_area(rule.area)
        if why := _unmet(rule, facts):
            left_out[rule.name] = why
        else:
            usable.append(_with_text(rule, facts))
    return usable, left_out


def sweep(
    project: Project, rules: Sequence[Rule], listed: Sequence[Listed]
) -> Iterator[tuple[int, list[Report]]]:
    """Batch by batch and in order: how many files it had, and the reports on them."""
    judge = Judge(project, rules)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    smallest = 1 if any(rule.checkers for rule in rules) else SMALLEST_BATCH
    size = max(smallest, min(LARGEST_BATCH, len(listed) // (cores * 4)))
    batches = [listed[start : start + size] for start in range(0, len(listed), size)]
    workers = min(cores, len(batches), MOST_WORKERS)
    reports = _in_parallel(judge, batches, workers) if workers > 1 else map(judge.reports, batches)
    return zip(map(len, batches), reports, strict=True)


def _with_text(rule: Rule, facts: Workspace) -> Rule:
    return rule._replace(texts=((facts.own_text(rule.text_file).strip(),),)) if rule.text_file else rule


def _unmet(rule: Rule, facts: Workspace) -> str:
    for field, key in UNKNOWABLE.items():
        if getattr(rule, field):
            return f"it has `{key}`, and a file does not show who wrote it"
    met = features.meet_conditions(Hit(rule, {}), Context(Event("edit"), [rule], Memory(), facts))
    return met if isinstance(met, str) else ""


def _in_parallel(judge: Judge, batches: Sequence[Sequence[Listed]], workers: int) -> Iterator[list[Report]]:
    pool = ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(judge,))
    # Only a few batches are ahead of the reader, so findings do not pile up behind a slow pipe.
    ahead: deque[Future[list[Report]]] = deque()
    try:
        for batch in batches:
            ahead.append(pool.submit(_work, batch))
            if len(ahead) > workers * 4:
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()
    except BrokenExecutor:
        raise Unavailable("a worker process died, perhaps for lack of memory") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(judge: Judge) -> None:
    global _judge
    _judge = judge
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C reaches us all; the parent answers it.


def _work(batch: Sequence[Listed]) -> list[Report]:
    assert _judge
    return _judge.reports(batch)
