"""`mask`: secrets are taken out of a call's result before the model gets it."""

from collections.abc import Iterator, Sequence

from nudges.engine.context import Context
from nudges.engine.facts import Facts
from nudges.engine.features import Action, Capabilities, Interest
from nudges.engine.hit import Hit
from nudges.engine.matching import secrets, tokens
from nudges.engine.matching.patterns import scan
from nudges.engine.matching.tokens import Secret
from nudges.engine.memory import Session
from nudges.engine.wording import some_of
from nudges.front.literals import AFTER, RESULT, SECRET_VALUE, TOKEN, WITH_RESULTS, fold
from nudges.model.rule import Pattern, Rule
from nudges.model.verdict import Fault, Verdict

KINDS = ("token", "secret")  # What `{is: ...}` can ask of a text.
NAMES_SHOWN = 8
ADVICE = (
    "A mask is not the value: leave it out of files and commands, and use the variable or the file instead."
)


class Masked:
    """A result after one more rule, and the names of what that rule has found."""

    def __init__(self, result: object, names: Sequence[str]) -> None:
        self.result, self.names = result, names


def prepare(hits: Sequence[Hit], context: Context) -> list[Hit]:
    """Each rule works on what the one before it has left."""
    event = context.current
    result = event.output if event.result is None else event.result

    def step(hit: Hit, view: Context) -> Hit | None:
        nonlocal result
        names: dict[str, None] = {}

        def masked(text: str) -> str:
            found = secrets.apart(
                one for each in hit.rule.masks for one in _find(each, text, hit.rule, view.facts)
            )
            names.update(dict.fromkeys(one.name for one in found))
            return secrets.with_masks(text, found)

        if event.kind in WITH_RESULTS:
            result = secrets.with_texts(result, masked)
        if not names:
            context.quiet[hit.rule.name] = "the result has nothing to mask"
        return hit._replace(prepared=Masked(result, list(names))) if names else None

    return context.each(hits, step)


def deliver(hits: Sequence[Hit], session: Session, verdict: Verdict) -> Verdict:
    for hit in hits:
        name, names = hit.rule.name, some_of(hit.prepared.names, NAMES_SHOWN)
        if session.event.result is None:
            shown = (
                f"could not mask a result, since this agent does not allow that here. The model saw: {names}."
            )
            verdict = verdict.adding(faults=[Fault.of(name, shown)])
            continue
        hint = f"nudges ({name}) masked this in the call's result: {names}. {ADVICE}"
        session.add(name, "mask", size=len(hint))
        verdict = verdict.adding([hint])._replace(result=hit.prepared.result)
    return verdict


def wakes_on(rule: Rule) -> list[Interest]:
    """Going by the result, few calls concern it. The list is empty if a pattern has no literals."""
    found: list[Interest] = []
    for pattern in rule.masks:
        if pattern.kind == "is":
            found.append((AFTER + TOKEN, (tokens.MARKS,)))
        elif pattern.literals:
            found.append((RESULT, pattern.literals))
        else:
            return []
    return found


def listens(rule: Rule) -> Iterator[Interest]:
    if any(pattern.kind == "is" and pattern.source == "secret" for pattern in rule.masks):
        yield SECRET_VALUE, ()
        yield AFTER + TOKEN, tuple((mark,) for mark in secrets.URL_MARKS)
        yield AFTER + TOKEN, (("/.env",),)  # A search may show an env file that the front does not know yet.


def limitation(_rule: Rule, _kind: str, can: Capabilities) -> str:
    if "result" not in can("after-tool"):
        return "a command's result cannot be masked here, so you are only told what the model saw"
    if "failed-result" not in can("after-tool"):
        return (
            "the result of a call that fails cannot be masked here, so you are only told what the model saw"
        )
    if "if-ended" in can("after-tool"):
        return "what a command has printed while it is still running cannot be masked here"
    return ""


def _find(pattern: Pattern, text: str, rule: Rule, facts: Facts) -> Iterator[Secret]:
    if pattern.kind == "is":
        yield from secrets.find(text, facts) if pattern.source == "secret" else tokens.find(text)
        return
    for match in scan(pattern, text, fold(text), group="secret"):
        if match.start < match.end:
            yield Secret(match.start, match.end, rule.written_name)


ACTION = Action(
    "filter",
    deliver,
    prepare,
    limitation=limitation,
    listens=listens,
    waits=lambda _: True,
    wakes_on=wakes_on,
)
