"""Running a rule's program, the last step of matching. What comes of it decides whether the rule fires.

A failure fires the action that stands beside `run`. With none, it is a `block`, which after a call tells the
model. At a session's start or a prompt it is a `tell`, and there a success is a hint.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from nudges.engine import changes, pacing, run_messages
from nudges.engine.changes import Pass
from nudges.engine.context import Context
from nudges.engine.facts import Failure, Job, Ran
from nudges.engine.hit import Hit
from nudges.engine.matching.excerpts import clip, printable
from nudges.engine.matching.output import readable
from nudges.engine.memory import Session
from nudges.model.area import Area, Place
from nudges.model.event import ENDINGS, GIT, OPENINGS, Event
from nudges.model.row import PASSED_FOR_COMMIT
from nudges.model.rule import Program, Rule
from nudges.model.verdict import Fault, Verdict

INPUT_VERSION = 1
# Bytes for all that the programs of one event printed; for the user, for what one of them printed.
ROOM, ROOM_IN_A_NOTE = 8000, 1200


class Outcome(NamedTuple):
    ran: Ran | None  # None: it would have run.
    area: Area
    files: tuple[Place, ...] = ()
    if_passed: Pass | None = None  # For the record of the rule's changes.
    pass_key: str = ""
    unchecked: tuple[str, ...] = ()  # Files that the commit or push has in another form than the program saw.


def run(hit: Hit, context: Context) -> None:
    """Add the hit to the context's runs, unless there is no need to run its program."""
    context.runs += context.each([hit], _start)


def record(runs: Sequence[Hit], session: Session, verdict: Verdict) -> Verdict:
    """Add the runs to the journal, and to the verdict what there is to say of them besides their outcomes."""
    for hit in {(hit.rule.written_name, hit.prepared): hit for hit in runs}.values():
        rule, ran = hit.rule, hit.prepared.ran
        if ran is None:
            session.add(rule.name, "run")
            verdict = verdict._replace(would_run=(*verdict.would_run, hit.summary))
            continue
        hint = run_messages.read_again(rule, ran.changed)
        result = "fault" if ran.fault else "failed" if ran.failures else "passed"
        session.add(rule.name, "run", value=result, size=len(hint), seconds=ran.seconds)
        if hint:
            verdict = verdict.adding(hints=[hint])
        if ran.fault:
            fault = Fault.of(rule.name, f"was skipped: {ran.fault}.")
            # Each turn that ends unchecked is news, though a fault is told only once in a session.
            each_time = session.event.kind in ENDINGS and "note" in session.event.can
            verdict = verdict.adding(notes=[fault]) if each_time else verdict.adding(faults=[fault])
        elif ran.failures and _is_unheard(rule, session.event):
            verdict = verdict.adding(
                faults=[Fault.of(rule.name, f"has nothing to say: `{clip(_program(rule).source)}` failed.")]
            )
        elif not ran.failures and hit.prepared.unchecked:
            verdict = verdict.adding(faults=[not_checked(rule, hit.prepared.unchecked)])
        elif not ran.failures and rule.changed:
            _remember_pass(rule, hit.prepared, session)
    return verdict


def standard_input(event: Event, groups: Mapping[str, str]) -> dict[str, object]:
    """What a program is told. It is public interface, so a field is only ever added."""
    optional = {
        "output": event.output and event.output.rstrip(),
        "succeeded": event.succeeded,
        "message": event.message,
    }
    return {
        "version": INPUT_VERSION,
        "kind": event.kind,
        "harness": event.agent,
        "session": event.session,
        "role": event.role,
        "cwd": event.cwd,
        "tool": event.tool,
        "arguments": event.arguments or {},
        "text": "\n".join(event.targets) if event.kind == "fetch" else event.text,
        "files": [],
        "groups": dict(groups),
        **{name: value for name, value in optional.items() if value is not None},
    }


def _start(hit: Hit, context: Context) -> Hit | None:
    rule, event, facts, program = hit.rule, context.event, context.facts, _program(hit.rule)
    files = files_of(hit, context)
    if program.placeholder and not files:  # An earlier program has removed them.
        return None
    if event.kind in OPENINGS and not rule.has_text and not _is_wanted(rule, context):
        return None
    if context.shell:
        event = event._replace(text=context.shell.text)
    if_passed = _if_passed(rule, files, context) if rule.changed and event.kind not in GIT else None
    key = _pass_key(rule, context)
    job = Job(
        rule.written_name,
        program,
        files,
        standard_input(event, hit.groups),
        may_edit=event.after and bool(hit.files),
        in_git=event.kind in GIT,
    )
    ran = facts.run(job)
    summary = run_messages.command(rule, [place.name for place in files])
    return hit._replace(
        summary=summary,
        prepared=Outcome(ran, rule.area, files, if_passed, key, unchecked_files(hit, context)),
    )


def files_of(hit: Hit, context: Context) -> tuple[Place, ...]:
    """Those that matched and can be worked on; for another kind of trigger, those that the call names."""
    event, facts = context.event, context.facts
    if not hit.files:
        paths = event.targets if event.kind in ("read", "search") else [edit.path for edit in event.edits]
        return tuple(facts.places(path)[0] for path in paths)
    # Git reports a link only if the link itself has changed. An agent's call means the file behind it.
    follows_links = event.kind not in GIT and not facts.sees_writes()
    files = []
    for place in hit.files:
        if facts.is_link(place.path):
            if not follows_links:
                continue
            place = facts.places(place.path)[-1]
        is_spared = _program(hit.rule).placeholder and facts.is_conflicted(place.path)
        if facts.is_file(place.path) and not is_spared:
            files.append(place)
    return tuple(dict.fromkeys(files))


def unchecked_files(hit: Hit, context: Context) -> tuple[str, ...]:
    unlike = set(context.facts.unlike_work_tree()) if hit.files else set()
    return tuple(place.name for place in hit.files if place.path in unlike)


def not_checked(rule: Rule, names: Sequence[str]) -> Fault:
    return Fault.of(
        rule.name, f"saw only the work tree, which differs from Git's in {run_messages.listing(rule, names)}."
    )


def _is_wanted(rule: Rule, context: Context) -> bool:
    """A program whose output would be paced away is not started."""
    if pacing.is_followed(rule, context):
        return False
    if pacing.is_due(rule, context.session):
        return True
    context.observations.append(lambda session: session.add(rule.name, "paced"))
    return False


def _if_passed(rule: Rule, files: Sequence[Place], context: Context) -> Pass:
    rows = changes.record(rule, context.session)
    changed = {row.subject for row in rows} if _program(rule).placeholder else set()
    unchecked = frozenset(changed.difference(place.path for place in files))
    return Pass(len(rows), unchecked, tuple(changes.pending(rows, context.facts).items()))


def _pass_key(rule: Rule, context: Context) -> str:
    if context.event.kind in GIT:
        return changes.pass_key(rule, context.facts, context.event.cycle)
    # A pass on the turn's files alone says nothing of the others in a commit.
    return "" if _program(rule).placeholder else changes.pass_key(rule, context.facts)


def _remember_pass(rule: Rule, outcome: Outcome, session: Session) -> None:
    if outcome.pass_key:
        session.add_for_all(rule.written_name, PASSED_FOR_COMMIT, outcome.pass_key)
    if outcome.if_passed and session.remembers():
        changes.note_pass(rule, session, outcome.if_passed)


def outcomes(context: Context) -> list[Hit]:
    """The hits that come of the runs so far. They share the room of one reply."""
    is_opening = context.event.kind in OPENINGS
    ended = [(hit, ran) for hit in context.runs if (ran := hit.prepared.ran)]
    handed = []
    if context.event.kind == "pre-commit":
        handed += [refusal for hit, ran in ended if (refusal := _to_stage(hit, ran))]
    speaking = [(hit, ran) for hit, ran in ended if ran.failures or (is_opening and ran.printed.strip())]
    for hit, ran in speaking:
        hit, room = hit._replace(prepared=None), ROOM // len(speaking)
        if ran.failures:
            action = hit.rule.action
            if not hit.rule.has_text:
                action = "tell" if is_opening else "block"
            handed.append(_failed(hit, ran.failures, action, room))
        else:
            handed.append(hit.saying(readable(ran.printed, room)).handed_to("hint"))
    return handed


def _to_stage(hit: Hit, ran: Ran) -> Hit | None:
    """A commit is refused if it would lack what the program has just changed."""
    unstaged = [name for name in ran.changed if name in hit.prepared.unchecked]
    if not unstaged or hit.rule.action == "tell":
        return None
    text = f"Its program changed {run_messages.listing(hit.rule, unstaged)}. Stage that, and commit again."
    return hit.saying(text)._replace(detail="", prepared=None).handed_to("block")


def _failed(hit: Hit, failures: Sequence[Failure], action: str, room: int) -> Hit:
    rule = hit.rule
    if action == "tell":
        room = min(room, ROOM_IN_A_NOTE)
    text = "\n".join(run_messages.accounts(rule, failures, room))
    if rule.has_text:
        if "file" in hit.groups and failures[0].names:
            failed = run_messages.labels(rule, failures[0].names)[0]
            hit = hit._replace(groups={**hit.groups, "file": printable(failed)})
        text = f"{hit.message}\n{text}"
    if action == "hint":
        text = f"nudges ({rule.name}): {text}"
    return hit.saying(text)._replace(detail="").handed_to(action)


def _is_unheard(rule: Rule, event: Event) -> bool:
    """Whether a failure's note has no way to the user, who did not choose that by writing `tell`."""
    return event.kind in OPENINGS and not rule.has_text and "note" not in event.can


def _program(rule: Rule) -> Program:
    assert rule.run
    return rule.run
