"""`adds` at a commit; and on a command, a prompt or a URL, which only attunehq/nudge's files can ask for.

At an edit, `adds` decides what the edit trigger matches, so it is in triggers/edit.py.
"""

from collections.abc import Iterator

from nudges.engine.additions import Additions
from nudges.engine.context import Context
from nudges.engine.features import Condition, Interest, by_patterns
from nudges.engine.hit import Hit
from nudges.engine.matching import content, waivers
from nudges.engine.matching.edits import Outcome, is_binary
from nudges.engine.matching.excerpts import FILES_SHOWN
from nudges.front.literals import ADDITION
from nudges.model.rule import Rule


def judge(hit: Hit, context: Context) -> Hit | str:
    adds, event = hit.rule.adds, context.event
    if adds and event.kind == "pre-commit":
        return _in_commit(hit, context)
    if adds is None or adds.counts != "subject":
        return hit
    subject = context.shell.text if context.shell else "\n".join(event.targets) or event.text
    matches = content.find(adds, content.Text("", subject), context.facts, 1)
    return hit.with_groups(matches[0].groups) if matches else "`adds` finds nothing in it"


def _in_commit(hit: Hit, context: Context) -> Hit | str:
    """The hit has the files that `changed` matches. A waiver counts, since it was asked about at its edit."""
    found: list[Hit] = []
    for place in hit.files:
        before, after = context.facts.staged_texts(place.path)
        if not is_binary(after):
            hits = context.shared(Additions).of(hit.rule, place, {}, Outcome(before, after))
            found += (one for one in hits if one.rule is hit.rule)
    if not found:
        return "the commit adds nothing that matches `adds`"
    details = "\n".join(one.detail for one in found[:FILES_SHOWN])
    return found[0]._replace(detail=details, files=tuple(place for one in found for place in one.files))


def listens(rule: Rule) -> Iterator[Interest]:
    """A new waiver is a question for the user, even while the rule's own hint is muted."""
    for trigger in rule.on("edit"):
        for _, of_path in by_patterns(rule, trigger):
            yield ADDITION, (*of_path, (waivers.PHRASE,))


CONDITION = Condition(judge, listens)
