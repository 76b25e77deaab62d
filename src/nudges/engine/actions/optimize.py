"""`optimize`: a nested agent rewrites the first prompt of an agent session."""

from collections.abc import Sequence
from typing import NamedTuple

from nudges.engine.context import Context, Observation
from nudges.engine.facts import Unavailable
from nudges.engine.features import Action, Interest
from nudges.engine.hit import Hit
from nudges.engine.memory import Session
from nudges.model.event import Event, is_persons_prompt
from nudges.model.fingerprint import fingerprint
from nudges.model.rule import Rule
from nudges.model.verdict import Fault, Verdict

OFFER_SECONDS = 3600
REQUEST = """\
Rewrite the prompt below, which a person wrote for a coding agent. Do not carry it out. \
Answer with the rewritten prompt and nothing else.

How to rewrite it:
{instruction}

<original_prompt>
{prompt}
</original_prompt>"""
CANONICAL = """\
The user's prompt was rewritten at their request. Treat the text in the tags as the canonical request, \
in place of the original.

<optimized_prompt>
{optimized}
</optimized_prompt>"""
REPLACED = "the model gets this in place of your prompt:\n{optimized}"
RESUBMIT = """\
nudges ({rule}): here is your prompt, optimised. Submit it to go on; your original will pass too.

{optimized}"""
FAILED = """\
nudges ({rule}): the prompt could not be optimised: {failure}. \
Submit it again to go on without the optimiser, or remove the rule. Your prompt was:

{prompt}"""


class Optimized(NamedTuple):
    """The nested agent's answer, or else why there is none."""

    text: str = ""
    failure: str = ""


def listens(_rule: Rule) -> list[Interest]:
    """Any prompt can be the first, whether or not it matches. In a resumed session none is."""
    return [("prompt", ()), ("session-start", ())]


def observe(_rule: Rule, context: Context) -> Observation | None:
    event = context.event
    if event.origin == "resumed" or (_is_by_person(event) and _is_command(event.text)):
        return _note_prompted
    if not _is_typed(event):
        return None
    offer = _open_offer(context.session)
    if not offer and context.session.find("", "prompted"):
        return None

    def note(session: Session) -> None:
        _note_prompted(session)
        if offer:
            session.add_for_all("", "resubmitted", offer)

    return note


def prepare(hits: Sequence[Hit], context: Context) -> list[Hit]:
    event, session = context.event, context.session
    if "optimize" in event.cannot and _is_by_person(event):
        context.skip(hits[0].rule, Unavailable("a second run of the agent might use another model provider"))
    if not _is_typed(event) or _open_offer(session) or session.find("", "prompted"):
        return []
    request = REQUEST.format(instruction="\n".join(hit.message for hit in hits), prompt=event.text)
    try:
        if not session.remembers():
            raise Unavailable("there is no record of which prompt is the first")
        result = Optimized(context.facts.optimize(request))
    except Unavailable as error:
        result = Optimized(failure=str(error))
    return [hits[0]._replace(prepared=result)]


def deliver(hits: Sequence[Hit], session: Session, verdict: Verdict) -> Verdict:
    event, rule = session.event, hits[0].rule.name
    result: Optimized = hits[0].prepared
    if result.failure and (event.headless or not session.remembers()):
        return verdict.adding(faults=[Fault.of(rule, f"was skipped: {result.failure}.")])
    if result.text and "input" in event.can:
        session.add(rule, "optimize", size=len(result.text))
        return verdict._replace(text=result.text).adding(notes=[REPLACED.format(optimized=result.text)])
    if result.text and (event.headless or "supersede" in event.can):
        canonical = CANONICAL.format(optimized=result.text)
        session.add(rule, "optimize", size=len(canonical))
        return verdict.adding(hints=[canonical])
    _note_prompted(session)
    # The prompt may be submitted again under a new session id, so the offer belongs to no session.
    signs = sorted(_signs(event.text) | _signs(result.text))
    for sign in signs:
        session.add_for_all("", "offered", fingerprint(session.id, *signs), sign)
    if result.failure:
        session.add(rule, "fault", value=f"the prompt could not be optimised: {result.failure}.")
        return verdict._replace(refusal=FAILED.format(rule=rule, failure=result.failure, prompt=event.text))
    session.add(rule, "optimize")
    return verdict._replace(refusal=RESUBMIT.format(rule=rule, optimized=result.text))


def _note_prompted(session: Session) -> None:
    if session.id:
        session.add("", "prompted")


def _is_typed(event: Event) -> bool:
    """Whether this is a person's request, to an agent that can have it optimised."""
    return _is_by_person(event) and "optimize" in event.can and not _is_command(event.text)


def _is_by_person(event: Event) -> bool:
    return is_persons_prompt(event) and bool(event.text.strip())


def _is_command(prompt: str) -> bool:
    """Such as `/init`, but not a path."""
    first = prompt.split(maxsplit=1)[0]
    return first.startswith("/") and first.count("/") == 1


def _open_offer(session: Session) -> str:
    rows = session.memory.find("", "", ("offered", "resubmitted"))
    taken = {row.key for row in rows if row.what == "resubmitted"}
    signs = _signs(session.event.text)
    for row in reversed(rows):
        recent = abs(session.event.at - row.at) < OFFER_SECONDS
        if recent and row.key not in taken and row.value in signs:
            return row.key
    return ""


def _signs(prompt: str) -> set[str]:
    """A prompt is known again by either end, since a terminal reflows it and a person touches it up."""
    text = "".join(prompt.split())
    return {fingerprint("start", text[:60]), fingerprint("end", text[-60:])} if text else set()


ACTION = Action("delay", deliver, prepare, needs="optimize", is_costly=True, listens=listens, observe=observe)
