"""Running a rule's program, the last step of matching. What comes of it decides whether the rule fires.

A failure fires the action that stands beside `run`. With none, it is a `block`, which after a call tells the
model. At a session's start or a prompt it is a `tell`, and there a success is a hint. A script with a
`protocol` says by itself what is to happen.
"""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from nudges.engine import changes, commits, known, pacing, run_messages, stops
from nudges.engine.changes import Pass
from nudges.engine.context import Context
from nudges.engine.facts import Job, Ran, Version
from nudges.engine.hit import Hit
from nudges.engine.known import Sorted
from nudges.engine.matching.excerpts import clip, printable
from nudges.engine.matching.output import readable
from nudges.engine.memory import Session
from nudges.engine.wording import plural
from nudges.model.area import Area, Place
from nudges.model.event import ENDINGS, GIT, OPENINGS, STOPS, UNANSWERED, Event
from nudges.model.fingerprint import fingerprint
from nudges.model.row import PASSED_FOR_COMMIT, TOO_SLOW
from nudges.model.rule import Program, Rule
from nudges.model.verdict import Fault, Verdict

if TYPE_CHECKING:
    from nudges.engine.scripts.running import Answer

INPUT_VERSION = 1
# Bytes for all that the programs of one event printed; for the user, for what one of them printed.
ROOM, ROOM_IN_A_NOTE = 8000, 1200
STAGE_IT_WHOLE = "Stage the whole file or stash the rest of it, and commit again."


class Outcome(NamedTuple):
    ran: Ran | None  # None: it would have run.
    area: Area
    files: tuple[Place, ...] = ()
    if_passed: Pass | None = None  # For the record of the rule's changes.
    pass_key: str = ""
    unstaged: tuple[str, ...] = ()  # Files of the commit that the program has changed.
    sorted: Sorted = Sorted(())
    answer: "Answer | None" = None  # A script's.

    @property
    def has_failed(self) -> bool:
        return bool(
            self.ran and (self.ran.failures or self.ran.refusal or (self.answer and self.answer.refuses))
        )


def run(hit: Hit, context: Context) -> list[Hit]:
    """The hit with what came of its program, unless there is no need to run that now."""
    if _is_in_background(hit.rule, context.event) and context.facts.runs_programs():
        context.deferred.append(hit)
        return []
    return context.each([hit], _start)


def run_deferred(hit: Hit, context: Context) -> None:
    """The hook has long replied, so what would have held something back is only told."""
    context.runs += context.each([hit], _start)
    for outcome in outcomes(context.runs, context):
        if outcome.rule.action not in ("block", "ask"):
            context.hits.append(outcome)
            continue
        text = f"nudges ({hit.rule.name}), in the background: {outcome.message}"
        context.hits.append(outcome.saying(text).handed_to("hint"))
        context.faults.append(Fault.of(hit.rule.name, "has failed in the background."))


def record(runs: Sequence[Hit], session: Session, verdict: Verdict) -> Verdict:
    """Add the runs to the journal, and to the verdict what there is to say of them besides their outcomes."""
    for hit in {(hit.rule.written_name, hit.prepared): hit for hit in runs}.values():
        rule, ran = hit.rule, hit.prepared.ran
        if ran is None:
            session.add(rule.name, "run")
            verdict = verdict._replace(would_run=(*verdict.would_run, hit.summary))
            continue
        hint = run_messages.read_again(rule, ran.changed)
        result = "fault" if ran.fault else "failed" if hit.prepared.has_failed else "passed"
        session.add(rule.name, "run", value=result, size=len(hint), seconds=ran.seconds)
        if hint:
            verdict = verdict.adding(hints=[hint])
        known.record(rule, hit.prepared.sorted.found, session)
        verdict = _with_remarks(rule, hit.prepared, session.event, verdict)
        if ran.fault:
            verdict = _with_fault(rule, ran, session, verdict)
        elif ran.failures and _is_unheard(rule, session.event):
            start = "has nothing to say" if session.event.kind in OPENINGS else "has not done its work"
            fault = Fault.of(rule.name, f"{start}: `{clip(_program(rule).source)}` failed.")
            verdict = verdict.adding(faults=[fault])
        elif rule.changed and not (hit.prepared.has_failed or ran.displaced or hit.prepared.unstaged):
            _remember_pass(rule, hit.prepared, session)
    return verdict


def slowness_key(rule: Rule) -> str:
    """With a longer timeout or another command, a program is tried again."""
    return fingerprint(_program(rule).source, repr(_program(rule).timeout))


def _with_fault(rule: Rule, ran: Ran, session: Session, verdict: Verdict) -> Verdict:
    event, text = session.event, f"was skipped: {ran.fault}."
    if ran.is_too_slow and event.kind in ENDINGS and session.remembers():
        session.add(rule.name, TOO_SLOW, slowness_key(rule))
        text += " Until then it is not tried again in this session."
    # Each turn that ends unchecked is news, though a fault is told only once in a session.
    each_time = event.kind in ENDINGS and "note" in event.can
    fault = Fault.of(rule.name, text)
    verdict = verdict.adding(notes=[fault]) if each_time else verdict.adding(faults=[fault])
    if not (said := readable(ran.said, ROOM_IN_A_NOTE)):
        return verdict
    # Not as a fault, since the journal keeps those.
    ending = "" if ran.replies else " did not finish. It"
    printed = f'the program of rule "{rule.name}"{ending} had printed:\n{said}'
    is_heard = event.after and "context" in event.can and rule.action != "tell" and not rule.protocol
    return verdict.adding(hints=[f"nudges: {printed}"] if is_heard else [], notes=[printed])


def _with_remarks(rule: Rule, outcome: Outcome, event: Event, verdict: Verdict) -> Verdict:
    """What the user has to know of a run that holds nothing back."""
    if outcome.sorted.known and not (outcome.sorted.new or verdict.refusal):
        line = run_messages.still_failing(rule, outcome.sorted.known)
        return verdict.adding(notes=[line]) if event.kind in STOPS else verdict.adding(faults=[line])
    if outcome.ran and outcome.ran.displaced and event.kind == "pre-push":
        return verdict.adding(
            notes=[f'rule "{rule.name}": {run_messages.displaced(rule, outcome.ran.displaced)}']
        )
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
    rule, event, facts, program = hit.rule, context.as_it_stands(), context.facts, _program(hit.rule)
    files = files_of(hit, context)
    versions = facts.versions()
    if program.placeholder and not (files or versions):  # An earlier program has removed them.
        return None
    if event.kind in OPENINGS and not rule.has_text and not _is_wanted(rule, context):
        return None
    if_passed = _if_passed(rule, files, context) if rule.changed and event.kind not in GIT else None
    key = _pass_key(rule, context)
    job = Job(
        rule.written_name,
        program,
        files,
        standard_input(event, hit.groups),
        may_edit=event.after and bool(hit.files),
        in_git=event.kind in GIT,
        in_background=_is_in_background(rule, event),
    )
    if rule.protocol:
        from nudges.engine.scripts import running  # noqa: PLC0415 - Like a feature, it is loaded when needed.

        ran, answer = running.run(job, hit, context)
    else:
        ran, answer = commits.run(job, rule, versions, context) if versions else facts.run(job), None
    found = Sorted(ran.failures if ran else ())
    outcome = Outcome(ran, rule.area, files, if_passed, key, sorted=found, answer=answer)
    if ran and hit.files and event.kind == "pre-commit":
        outcome = outcome._replace(unstaged=_unstaged(hit, versions, context))
    if ran and not answer and known.applies(rule, event):
        outcome = outcome._replace(sorted=known.sort(rule, job, ran, context))
    if outcome.sorted.new and event.kind in STOPS:
        hit = hit._replace(grounds=stops.grounds(hit, context, outcome.sorted.reason))
    return hit._replace(summary=run_messages.command(rule, [place.name for place in files]), prepared=outcome)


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


def _unstaged(hit: Hit, before: Sequence[Version], context: Context) -> tuple[str, ...]:
    """A file that had unstaged changes before the run was set aside, and has got those back."""
    unlike = {path for version in context.facts.versions() for path in version.unlike}
    unlike -= {path for version in before for path in version.unlike}
    return tuple(place.name for place in hit.files if place.path in unlike)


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


def outcomes(runs: Sequence[Hit], context: Context) -> list[Hit]:
    """The hits that come of these runs. They share the room of one reply."""
    is_opening = context.event.kind in OPENINGS
    ended = [(hit, ran) for hit in runs if (ran := hit.prepared.ran)]
    handed = []
    if context.event.kind == "pre-commit":
        handed += [refusal for hit, ran in ended if (refusal := _to_stage(hit, ran))]
    handed += [
        hit.saying(ran.refusal)._replace(detail="", prepared=None) for hit, ran in ended if ran.refusal
    ]
    speaking = [
        (hit, ran) for hit, ran in ended if hit.prepared.sorted.new or (is_opening and ran.printed.strip())
    ]
    answered = [(hit, hit.prepared.answer) for hit, _ in ended if hit.prepared.answer]
    room = ROOM // max(1, len(speaking) + bool(answered))
    for hit, ran in speaking:
        found, hit = hit.prepared.sorted, hit._replace(prepared=None)
        if found.new:
            action = hit.rule.action
            if not hit.rule.has_text:
                action = "tell" if _is_for_the_user(context.event) else "block"
            handed.append(_failed(hit, found, action, room))
        else:
            handed.append(hit.saying(readable(ran.printed, room)).handed_to("hint"))
    if answered:
        from nudges.engine.scripts import running  # noqa: PLC0415 - Like a feature, it is loaded when needed.

        handed += running.outcomes(answered, room, context)
    return handed


def _to_stage(hit: Hit, ran: Ran) -> Hit | None:
    """A commit is refused if it would lack what the program has just changed."""
    rule, texts = hit.rule, []
    if unstaged := hit.prepared.unstaged:
        texts.append(
            f"Its program changed {run_messages.listing(rule, unstaged)}. Stage that, and commit again."
        )
    if ran.displaced:
        texts.append(f"{run_messages.displaced(rule, ran.displaced)} {STAGE_IT_WHOLE}")
    if not texts or rule.action == "tell":
        return None
    text = " ".join(texts)
    return hit.saying(text)._replace(detail="", prepared=None).handed_to("block")


def _failed(hit: Hit, found: Sorted, action: str, room: int) -> Hit:
    rule, failures = hit.rule, found.new
    if action == "tell":
        room = min(room, ROOM_IN_A_NOTE)
    text = "\n".join(run_messages.accounts(rule, failures, room))
    if earlier := found.known + found.old:
        text += f"\nLeft out: {plural(earlier, 'finding')} from before. Mend only what is shown."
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
    return _is_for_the_user(event) and not rule.has_text and "note" not in event.can


def _is_for_the_user(event: Event) -> bool:
    """At these a failure is nothing that the model could mend."""
    return event.kind in (*OPENINGS, *UNANSWERED)


def _is_in_background(rule: Rule, event: Event) -> bool:
    """Agents allow about a second at a session's end."""
    return rule.background or event.kind == "session-end"


def _program(rule: Rule) -> Program:
    assert rule.run
    return rule.run
