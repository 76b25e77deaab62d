"""`adds` on a command, a prompt or a URL, which only attunehq/nudge's files can ask for.

On a file, `adds` decides what the edit trigger matches, so it is in triggers/edit.py.
"""

from nudges.engine.context import Context
from nudges.engine.features import Condition
from nudges.engine.hit import Hit
from nudges.engine.matching import content


def judge(hit: Hit, context: Context) -> Hit | str:
    adds, event = hit.rule.adds, context.event
    if adds is None or adds.counts != "subject":
        return hit
    subject = context.shell.text if context.shell else "\n".join(event.targets) or event.text
    matches = content.find(adds, content.Text("", subject), context.facts, 1)
    return hit.with_groups(matches[0].groups) if matches else "`adds` finds nothing in it"


CONDITION = Condition(judge)
