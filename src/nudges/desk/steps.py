"""The person's steps. They are their data: a closed step stays, and a file in doubt is never written over."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from nudges import system
from nudges.desk import store
from nudges.desk.situation import Step
from nudges.system import folders, fs, native

VERSION = 1
STATES = ("open", "done", "dropped")


class StepsError(ValueError):
    """Nothing was changed. The message says what to do."""


def path() -> str:
    return fs.join(system.xdg("STATE"), "steps.json")


def read() -> list[Step]:
    try:
        with open(path(), "rb") as file:
            return _parse(file.read())
    except FileNotFoundError:
        return []
    except OSError as error:
        raise StepsError(f"{path()} cannot be read: {error.strerror}. Check its permissions.") from None
    except StepsError:
        raise
    except (ValueError, RecursionError) as error:
        advice = "It was left as it is. Mend it, or move it away to start afresh."
        raise StepsError(f"{path()} cannot be understood: {error}. {advice}") from None


def add(task: str, texts: Sequence[str], now: float) -> list[Step]:
    task, texts = task.strip(), [text.strip() for text in texts]
    if not (task and texts and all(texts)):
        raise StepsError('a task and each of its steps need some text: nudges steps add "Task" "First step"')
    if task.isdecimal():
        raise StepsError(f'a bare number stands for a step. Call the task "#{task}", for example.')
    with _editing() as steps:
        first = max((step.number for step in steps), default=0) + 1
        added = [Step(number, task, text, now) for number, text in enumerate(texts, first)]
        steps += added
    return added


def mark(names: Sequence[str], state: str, now: float) -> list[Step]:
    """Each name is a step's number or text, or a task's name. With none, it is the first open step."""
    with _editing() as steps:
        changeable = [step for step in steps if (step.state == "open") != (state == "open")]
        if not (names or changeable):
            raise StepsError("no step is open. Add some with `nudges steps add TASK STEP...`.")
        chosen = [step for name in names for step in _named(name, changeable, steps)] or changeable[:1]
        closed = 0.0 if state == "open" else now
        changed = {step.number: step._replace(state=state, closed=closed) for step in chosen}
        steps[:] = [changed.get(step.number, step) for step in steps]
    return list(changed.values())


def _named(name: str, changeable: Sequence[Step], steps: Sequence[Step]) -> list[Step]:
    def matching(among: Sequence[Step]) -> list[Step]:
        if name.isdecimal():
            return [step for step in among if str(step.number) == name]
        return [step for step in among if step.task == name] or [step for step in among if step.text == name]

    found = matching(changeable)
    if len(found) > 1 and found[0].task != name:
        numbers = " or ".join(str(step.number) for step in found)
        raise StepsError(f'several steps read "{name}". Give a number: {numbers}.')
    if found:
        return found
    if others := matching(steps):
        raise StepsError(f'"{name}" is already {others[-1].state}. See `nudges steps --all`.')
    raise StepsError(f'there is no step or task "{name}". See `nudges steps`.')


@contextmanager
def _editing() -> Iterator[list[Step]]:
    try:
        release = native.lock(folders.private(fs.dirname(path())), float("inf"))
        assert release
        try:
            steps = read()
            yield steps
            _write(steps)
        finally:
            release()
    except OSError as error:
        advice = "Your earlier steps are as they were. Check the disk and the folder's permissions."
        raise StepsError(f"{path()} cannot be written: {error.strerror or error}. {advice}") from None


def _parse(data: bytes) -> list[Step]:
    top = json.loads(data)
    version, entries = (top.get("version"), top.get("steps")) if isinstance(top, dict) else (None, None)
    if isinstance(version, int) and version > VERSION:
        raise StepsError(f"{path()} was written by a newer version of nudges. Upgrade this one.")
    if version != VERSION or not isinstance(entries, list) or len(top) != 2:
        raise ValueError(f'it needs exactly "version": {VERSION} and a list of "steps"')
    steps: dict[int, Step] = {}
    for place, entry in enumerate(entries, 1):
        try:
            step = store.restore(Step, entry)
            if step.state not in STATES:
                raise ValueError(f'"state" has to be one of {", ".join(STATES)}')
            if steps.setdefault(step.number, step) is not step:
                raise ValueError(f"another step has the number {step.number}")
        except ValueError as error:
            raise ValueError(f"in entry {place}, {error}") from None
    return list(steps.values())


def _write(steps: Sequence[Step]) -> None:
    """Unlike the desk's passing state, this reaches the disk before it replaces the old file."""
    text = json.dumps(
        {"version": VERSION, "steps": [step._asdict() for step in steps]}, indent=1, ensure_ascii=False
    )
    target = fs.realpath(path())  # The person may keep it among their dotfiles.
    data = f"{text}\n".encode("utf-8", "backslashreplace")  # JSON reads such an escape back.
    folders.replace_file(target, data, f"{target}.tmp", is_precious=True)
