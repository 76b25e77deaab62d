"""Having a nested agent rewrite the first prompt of an agent session."""

from __future__ import annotations

from nudges.core.facts import Unavailable
from nudges.core.fingerprint import fingerprint
from nudges.core.memory import Row
from nudges.core.verdict import Verdict
from nudges.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from nudges.core.facts import Facts
    from nudges.core.hit import Hit
    from nudges.core.memory import Session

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
RESUBMIT = """\
nudges ({rule}): here is your prompt, optimised. Submit it to go on; your original will pass too.

{optimized}"""
FAILED = """\
nudges ({rule}): the prompt could not be optimised: {failure}. \
Submit it again to go on without the optimiser, or remove the rule. Your prompt was:

{prompt}"""


class Optimized(Record):
    """The optimiser's answer or its failure; with neither, the prompt passes as it is."""

    rule: str = ""
    text: str = ""
    failure: str = ""
    offer: str = ""  # The offer that this prompt takes up.


def attempt(hits: Sequence[Hit], session: Session, facts: Facts) -> Optimized | None:
    """None for a prompt that does not count as the session's first."""
    event = session.event
    if "optimize" not in event.can or event.automatic or event.agent or _is_command(event.text):
        return None
    if offer := _open_offer(session):
        return Optimized(offer=offer)
    if session.find("", "prompted"):
        return None
    if not hits:
        return Optimized()
    rule = hits[0].rule.name
    if not session.remembers():
        return Optimized(rule, failure="there is no record of which prompt is the first")
    instruction = "\n".join(hit.message for hit in hits)
    try:
        return Optimized(rule, facts.optimize(REQUEST.format(instruction=instruction, prompt=event.text)))
    except Unavailable as error:
        return Optimized(rule, failure=str(error))


def deliver(result: Optimized, session: Session) -> Verdict:
    event, rule = session.event, result.rule
    if session.id:
        session.add("", "prompted")
    if result.offer:
        session.added.append(Row(event.at, event.harness, "", "", "", "resubmitted", result.offer))
    if not (result.text or result.failure):
        return Verdict()
    if result.failure and (event.headless or not session.remembers()):
        return Verdict(faults=(f'rule "{rule}" was skipped: {result.failure}.',))
    if result.text and (event.headless or "supersede" in event.can):
        context = CANONICAL.format(optimized=result.text)
        session.add(rule, "optimize", size=len(context))
        return Verdict(hints=(context,))
    # The resubmission may come under a new session id, so the offer belongs to no session.
    signs = " ".join(sorted(_signs(event.text) | _signs(result.text)))
    key = fingerprint(session.id, signs)
    session.added.append(Row(event.at, event.harness, "", "", "", "offered", key, signs))
    if result.failure:
        session.add(rule, "fault", value=f"the prompt could not be optimised: {result.failure}.")
        return Verdict(refusal=FAILED.format(rule=rule, failure=result.failure, prompt=event.text))
    session.add(rule, "optimize")
    return Verdict(refusal=RESUBMIT.format(rule=rule, optimized=result.text))


def _is_command(prompt: str) -> bool:
    """Such as `/init`, but not a path."""
    first = "".join(prompt.split(maxsplit=1)[:1])
    return not first or (first.startswith("/") and first.count("/") == 1)


def _open_offer(session: Session) -> str:
    rows = session.memory.find("", "", ("offered", "resubmitted"))
    taken = {row.key for row in rows if row.what == "resubmitted"}
    signs = _signs(session.event.text)
    for row in reversed(rows):
        recent = abs(session.event.at - row.at) < OFFER_SECONDS
        if recent and row.key not in taken and signs.intersection(row.value.split()):
            return row.key
    return ""


def _signs(prompt: str) -> set[str]:
    """A prompt is known again by either end, since a terminal reflows it and a person touches it up."""
    text = "".join(prompt.split())
    return {fingerprint("start", text[:60]), fingerprint("end", text[-60:])} if text else set()
