"""`adds` on a command, a prompt or a URL, which only attunehq/nudge's files can ask for.

On a file, `adds` decides what the edit trigger matches, so it is in triggers/edit.py.
"""

from collections.abc import Iterator

from nudges.engine.context import Context
from nudges.engine.features import Condition, Interest, by_patterns
from nudges.engine.hit import Hit
from nudges.engine.matching import content, waivers
from nudges.front.literals import ADDITION
from nudges.model.rule import Rule


def judge(hit: Hit, context: Context) -> Hit | str:
    adds, event = hit.rule.adds, context.event
    if adds is None or adds.counts != "subject":
        return hit
    subject = context.shell.text if context.shell else "\n".join(event.targets) or event.text
    matches = content.find(adds, content.Text("", subject), context.facts, 1)
    return hit.with_groups(matches[0].groups) if matches else "`adds` finds nothing in it"


def listens(rule: Rule) -> Iterator[Interest]:
    """A new waiver is a question for the user, even while the rule's own hint is muted."""
    for trigger in rule.on("edit"):
        for _, of_path in by_patterns(rule, trigger):
            yield ADDITION, (*of_path, (waivers.PHRASE,))


CONDITION = Condition(judge, listens)
