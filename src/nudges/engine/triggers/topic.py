"""A prompt or a failure that concerns a learned note. Only notes have this trigger."""

from collections.abc import Iterator

from nudges.engine.context import Context
from nudges.engine.features import Interest, TriggerKind
from nudges.engine.hit import Hit
from nudges.engine.matching import topics
from nudges.engine.matching.errors import Output
from nudges.engine.matching.excerpts import clip
from nudges.engine.prefilter import LONGEST_OUTPUT, may_have_failed
from nudges.front.literals import FAILURE
from nudges.model.event import Event, is_persons_prompt
from nudges.model.rule import Note, Rule, Trigger
from nudges.shell.effects import is_reader

RECORDED = 1000.0  # Added to the score of an error that a note has recorded, which beats any search.
# Nobody chose the words of an error to ask for a note, so more of them have to agree.
LEAST_SHARE_OF_AN_ERROR = 0.5


def concerns(_rule: Rule, _trigger: Trigger, event: Event) -> bool:
    return may_have_failed(event) or is_persons_prompt(event)


def listens(rule: Rule, _trigger: Trigger) -> Iterator[Interest]:
    assert rule.note
    if marks := rule.note.marks:
        yield FAILURE, (marks,) if all(mark.isascii() for mark in marks) else ()
    # Any two words of its heading: one, and one of those after it. The prefilter folds only ASCII.
    heading = [stem if stem.isascii() else "" for stem in sorted(rule.note.heading, key=len, reverse=True)]
    buckets = ("prompt",) if rule.note.has_cue else ("prompt", FAILURE)
    for at, stem in enumerate(heading[:-1]):
        for bucket in buckets:
            yield bucket, ((stem,), tuple(heading[at + 1 :]))


def match(rule: Rule, _trigger: Trigger, context: Context) -> Hit | None:
    assert rule.note
    if context.event.kind == "prompt":
        score = topics.clear_score(rule.note, context.shared(_asked))
    else:
        score = _of_failure(rule.note, context)
    return Hit(rule, {}, summary=clip(context.event.text), score=score) if score else None


def _of_failure(note: Note, context: Context) -> float:
    is_failure = context.shared(_may_hide_a_failure)
    if note.errors and is_failure:
        likeness = max(map(context.shared(_output).likeness, note.errors))
        return RECORDED + likeness if likeness else 0
    if note.has_cue or context.event.succeeded is not False:
        return 0
    errors = context.shared(_said_by_errors)
    return max((topics.clear_score(note, stems, LEAST_SHARE_OF_AN_ERROR) for stems in errors), default=0)


def _may_hide_a_failure(context: Context) -> bool:
    """A command that only shows a file, such as a log or the note itself, has not met the error in it."""
    if context.event.succeeded is False or context.shell is None:
        return True
    known = context.event.succeeded is not None
    return any(not (is_reader(one) or (known and one.shows_status)) for one in context.shell.line.commands)


def _asked(context: Context) -> set[str]:
    return set(topics.stems(context.event.text[: topics.LONGEST_TEXT]))


def _output(context: Context) -> Output:
    return Output((context.event.output or "")[-LONGEST_OUTPUT:])


def _said_by_errors(context: Context) -> list[set[str]]:
    return [set(topics.stems(line)) for line in context.shared(_output).last_errors()]


TRIGGER = TriggerKind(
    concerns,
    match,
    listens,
    example=lambda event, _subject, _options: event,
    no_match=lambda _: "this does not clearly concern the note",
)
