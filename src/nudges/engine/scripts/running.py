"""Running a rule's script, and the hits that come of its replies."""

import json
from collections.abc import Callable, Iterator, Sequence

from nudges.engine import permissions
from nudges.engine.actions import ask
from nudges.engine.context import Context
from nudges.engine.facts import Job, Ran
from nudges.engine.hit import Hit
from nudges.engine.matching.excerpts import clip
from nudges.engine.matching.output import readable
from nudges.engine.matching.secrets import masked, with_texts, without_values
from nudges.engine.scripts import calls, inputs, replies, selection
from nudges.engine.scripts.calls import Call
from nudges.engine.scripts.replies import Reply
from nudges.model.event import STOPS, Event
from nudges.model.rule import Rule

INSTEAD = "Its script changes this call, which cannot be done for you here. Make the call with this instead:"
END_THE_TURN = "End your turn now, and wait for the user."


class Answer:
    """What a script has said to all of an event's calls, masked. It is no tuple, since it has to hash."""

    def __init__(self, said: Sequence[Reply] = (), changed: Event | None = None) -> None:
        self.replies, self.changed = said, changed

    @property
    def refuses(self) -> bool:
        return any(reply.refusal for reply in self.replies)


def run(job: Job, hit: Hit, context: Context) -> tuple[Ran | None, Answer]:
    rule, event = hit.rule, inputs.seen_by(hit, context)
    chosen = [] if event.kind in inputs.MOMENTS else selection.for_rule(rule, event, context)
    may_edit = event.after and bool(event.edits)
    ran = context.facts.run(
        job._replace(script=inputs.script(rule, event, chosen, context), may_edit=may_edit)
    )
    if ran is None:
        return None, Answer()

    def mask(text: str) -> str:
        return masked(without_values(text, rule.handler.variables if rule.handler else ()), context.facts)

    name, said, changed = inputs.name_of(event, context), [], None
    ran = ran._replace(said=mask(ran.said))
    for position, done in enumerate(ran.replies):
        reply = replies.read(done, name, job.program.source)
        if reply.input is not None and not job.in_background:
            reply, changed = _with_input(reply, chosen[position], event, job, context)
        if reply.result is not None and not job.in_background:
            reply, changed = _with_result(reply, chosen[position], event, job, mask)
        if reply.fault and not ran.fault:
            ran = ran._replace(fault=reply.fault, said=mask(done.errors))
        said.append(_masked(reply, mask))
    if ran.fault and _fails_closed(rule, event):
        said.append(Reply(refusal=f"Its script has to answer before this call can run, and {ran.fault}."))
    return ran, Answer(said, changed)


def outcomes(answered: Sequence[tuple[Hit, Answer]], room: int, context: Context) -> Iterator[Hit]:
    """`room` is for all that they say."""
    event = context.event
    said = [(hit, reply) for hit, answer in answered for reply in answer.replies]
    ends = any(reply.ending is not None for _, reply in said)
    texts = [
        (hit, action, text)
        for hit, reply in said
        for action, text in _texts(reply, event)
        if text and not (ends and action == "block" and event.kind in STOPS)
    ]
    share = room // max(1, len({text for _, action, text in texts if action != "tell"}))
    for hit, action, text in texts:
        saying = _bare(hit).saying(readable(text, share)).handed_to(action)
        yield from ask.prepare([saying], context) if action == "ask" else [saying]
    changes = [(hit, answer.changed) for hit, answer in answered if answer.changed]
    for hit, changed in changes[-1:]:  # As in Claude Code, each has seen the original, and the last one wins.
        yield _bare(hit)._replace(changed=changed).handed_to("replace")


def _bare(hit: Hit) -> Hit:
    return hit._replace(detail="", prepared=None)


def _texts(reply: Reply, event: Event) -> Iterator[tuple[str, str]]:
    """Each with the action that delivers it."""
    if reply.refusal and not event.after:  # No hint goes with a refusal.
        reply = reply._replace(refusal=f"{reply.refusal}\n{reply.context}".strip(), context="")
    yield from (
        ("block", reply.refusal),
        ("ask", reply.question),
        ("hint", reply.context),
        ("tell", reply.note),
    )
    if reply.ending is None:
        return
    if event.kind == "prompt":
        yield "block", reply.ending or replies.NO_REASON
    else:
        yield "tell", reply.ending
    if event.tool:  # No reply of ours can end a turn.
        yield "hint", f"{END_THE_TURN} {reply.ending}"


def _with_input(
    reply: Reply, call: Call, event: Event, job: Job, context: Context
) -> tuple[Reply, Event | None]:
    new = reply.input or {}
    if name := calls.lacking(call, new):
        return reply._replace(
            fault=f'the input that `{clip(job.program.source)}` gives has no "{name}"'
        ), None
    if not calls.is_changed(call, new, event):
        return reply, None
    changed = calls.with_input(event, call, new)
    evaded = permissions.evaded(changed.text, context) if changed and event.kind == "shell" else None
    if evaded and evaded.decision == "deny":
        return reply._replace(refusal=permissions.denial(evaded)), None
    if changed and not evaded:
        return reply, changed
    different = {name: value for name, value in new.items() if value != call.input.get(name)}
    return reply._replace(refusal=f"{INSTEAD}\n{json.dumps(different, ensure_ascii=False)}"), None


def _with_result(
    reply: Reply, call: Call, event: Event, job: Job, mask: Callable[[str], str]
) -> tuple[Reply, Event | None]:
    result = reply.result if calls.is_claudes_own(event) else calls.text_of(call, reply.result)
    start = f"the result that `{clip(job.program.source)}` gives"
    if result is None or (call.tool == "Bash" and calls.text_of(call, reply.result) is None):
        return reply._replace(fault=f"{start} does not have the shape of tool_response"), None
    if event.result is None:
        return reply._replace(fault=f"{start} cannot replace this call's own in this agent"), None
    # As with `mask`, what is read from a file stays as it is: the model would write a mask back.
    return reply, event._replace(result=result if event.kind == "read" else with_texts(result, mask))


def _masked(reply: Reply, mask: Callable[[str], str]) -> Reply:
    texts = mask(reply.refusal), mask(reply.question), mask(reply.context), mask(reply.note)
    return Reply(*texts, ending=reply.ending and mask(reply.ending))


def _fails_closed(rule: Rule, event: Event) -> bool:
    return bool(rule.handler and rule.handler.fails_closed and event.tool) and not event.after
